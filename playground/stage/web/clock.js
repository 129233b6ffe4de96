// The one clock that every plot follows, and the bar that drives it.
/** @import { Clock as Settings, Payload } from "./scene.js" */
import { button, icon, make, name, write } from "./dom.js";
import { clamp } from "./frames.js";

const LATE_MS = 22; // between two pictures
const STREAKS = { late: 4, onTime: 90 }; // pictures in a row that begin and end a strain
const WORDS_MS = 400; // between two changes of the numbers, while the computer is strained
const SPEEDS = [0.25, 0.5, 1, 2, 4];
const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");

export class Clock {
  /**
   * @param {() => void} onChange
   * @param {(name: string, value: number) => void} onDial called when the clock comes to rest
   */
  constructor(onChange, onDial) {
    this.onChange = onChange;
    this.onDial = onDial;
    /** @type {Settings | null} */
    this.settings = null;
    /** @type {Payload["words"]} */
    this.words = {};
    this.time = 0;
    this.playing = false;
    this.isPreview = false; // whether a dial shows its range, rather than where it is set
    this.lastMoment = 0;
    this.streak = { late: 0, onTime: 0 };
    this.hasStrained = false;
    this.wordsTime = 0; // what the text shows, which may lag behind `time`
    this.wordsMoment = 0;
    /** @type {number[]} where the dial was left, until Python agrees */
    this.reported = [];
    this.toldPause = 0; // what Python has been told of where training time is paused

    this.playButton = button([], () => this.toggle());
    this.playButton.classList.add("lp-play");
    this.back = button([icon("back")], () => this.step(-1));
    this.forward = button([icon("forward")], () => this.step(1));
    for (const step of [this.back, this.forward]) step.classList.add("lp-step");
    this.scrubber = Object.assign(make("input", "lp-scrubber"), { type: "range", min: "0", step: "1" });
    this.scrubber.oninput = () => {
      this.isPreview = false;
      this.seek(this.scrubber.valueAsNumber);
    };
    this.scrubber.onchange = () => this.rest();
    this.label = make("span", "lp-time");
    this.speed = make(
      "select",
      "lp-speed",
      SPEEDS.map((speed) => new Option(`${speed}×`, String(speed), false, speed === 1)),
    );
    this.element = make("div", "lp-playback", [
      this.playButton,
      this.back,
      this.forward,
      this.scrubber,
      this.label,
      this.speed,
    ]);
  }

  get end() {
    return Math.max((this.settings?.labels.length ?? 1) - 1, 0);
  }

  get isDial() {
    return typeof this.settings?.position === "number";
  }

  /** Whether to draw more roughly, since this computer cannot otherwise keep up. A still picture never is. */
  get isStrained() {
    return this.playing && this.hasStrained;
  }

  get isPausedMidway() {
    return !this.playing && this.time > 0 && this.time < this.end;
  }

  /**
   * @param {Payload} payload
   * @param {boolean} isCurrent whether it takes every edit into account
   */
  set({ scene: { clock }, words }, isCurrent) {
    const wasPaused = this.isPausedMidway;
    const [before, share] = [this.settings, this.end ? this.time / this.end : 1];
    this.settings = clock;
    this.words = words;
    this.element.hidden = !clock;
    if (!clock) return this.setPlaying(false);

    const isNew = clock.key !== before?.key;
    if (clock.position !== null) {
      // A dial follows Python when Python moved it, and otherwise stays under the hand.
      const isEcho = this.reported.includes(clock.position) || clock.position === before?.position;
      if (isNew || clock.position === this.reported.at(-1)) this.reported = [];
      this.time = isNew || !isEcho ? clock.position : Math.min(this.time, this.end);
      this.playing &&= !isNew;
      this.isPreview &&= !isNew && isEcho;
    } else if (isNew && clock.goes_on && wasPaused) {
      this.time = Math.min(this.time, this.end);
    } else if (isNew) {
      this.isPreview = false;
      this.reported = [];
      this.playing = this.end > 0 && !REDUCED_MOTION.matches;
      this.time = this.playing ? 0 : this.end;
    } else {
      this.time = wasPaused ? Math.min(this.time, this.end) : share * this.end;
    }
    this.scrubber.max = String(this.end);
    for (const control of [this.playButton, this.back, this.forward, this.scrubber, this.speed])
      control.disabled = this.end === 0 || clock.locked;
    name(this.scrubber, clock.name);
    name(this.back, words.back);
    name(this.forward, words.forward);
    name(this.speed, words.speed);
    this.setPlaying(this.playing);
    if (isCurrent) this.toldPause = clock.paused;
    this.tellPause();
  }

  /** A change of a setting goes on from a paused moment, so Python has to know of one. */
  tellPause() {
    const { settings } = this;
    if (this.isDial || !settings?.sets) return;
    const moment = this.playing ? 0 : settings.values[Math.floor(this.time)];
    if (moment === this.toldPause) return;
    this.toldPause = moment;
    this.onDial(settings.sets, moment);
  }

  /** @param {boolean} playing */
  setPlaying(playing) {
    this.playing = playing;
    this.lastMoment = performance.now();
    const word = playing ? "pause" : "play";
    if (this.playButton.title !== this.words[word]) {
      name(this.playButton, this.words[word]);
      this.playButton.replaceChildren(icon(word));
    }
    this.onChange();
  }

  toggle() {
    if (this.settings?.locked) return;
    // Pausing only looks, so a dial that is paused sets nothing.
    if (this.playing || this.end === 0) this.seek(Math.floor(this.time));
    else {
      if (this.time >= this.end || (this.isDial && !this.isPreview)) this.time = 0;
      this.isPreview = this.isDial;
      this.setPlaying(true);
    }
    this.tellPause();
  }

  /** @param {number} time */
  seek(time) {
    this.time = clamp(time, 0, this.end);
    this.setPlaying(false);
  }

  /**
   * A paused picture is always a real frame, never a blend of two.
   * @param {number} ticks
   */
  step(ticks) {
    if (this.settings?.locked) return;
    this.seek(Math.floor(this.time) + ticks);
    this.rest();
  }

  rest() {
    if (!this.isDial || !this.settings) return this.tellPause();
    this.isPreview = false;
    this.reported.push(this.time);
    this.onDial(this.settings.sets, this.settings.values[this.time]);
  }

  /** While the user draws, the finished fit follows the pen. */
  finish() {
    if (!this.isDial && this.time !== this.end) this.seek(this.end);
    this.tellPause();
  }

  replay() {
    if (this.isDial || REDUCED_MOTION.matches) return;
    this.time = 0;
    this.setPlaying(true);
  }

  /** @param {boolean} isLate */
  notePace(isLate) {
    const { late, onTime } = this.streak;
    this.streak = isLate ? { late: late + 1, onTime: 0 } : { late: 0, onTime: onTime + 1 };
    if (this.streak.late >= STREAKS.late) this.hasStrained = true;
    if (this.streak.onTime >= STREAKS.onTime) this.hasStrained = false;
  }

  /** Move on by the wall time that has passed, and show where the clock stands. */
  advance() {
    if (!this.settings) return;
    const moment = performance.now();
    if (this.playing) {
      this.notePace(moment - this.lastMoment > LATE_MS);
      const seconds = (Number(this.speed.value) * (moment - this.lastMoment)) / 1000;
      this.time += (seconds / this.settings.seconds) * this.end;
      // Playing a dial only shows its range, so it goes back to where it was set.
      if (this.time >= this.end) {
        this.isPreview = false;
        this.seek(this.reported.at(-1) ?? this.settings.position ?? this.end);
      }
    }
    this.lastMoment = moment;
    // New text costs more than a new picture, and cannot be read so fast anyway.
    if (this.isStrained && moment - this.wordsMoment < WORDS_MS) return;
    [this.wordsTime, this.wordsMoment] = [this.time, moment];
    const reading = this.settings.labels[Math.floor(this.time)];
    const label = this.isPreview ? this.words.preview.replace("{label}", reading) : reading;
    this.element.classList.toggle("lp-resting", this.isDial || this.isPausedMidway);
    if (this.scrubber.valueAsNumber !== Math.floor(this.time)) this.scrubber.valueAsNumber = Math.floor(this.time);
    if (label !== this.label.textContent) this.scrubber.setAttribute("aria-valuetext", label);
    write(this.label, label);
  }
}
