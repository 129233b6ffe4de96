"""From setting a task, through a student's phone, to the marks."""

import csv
import json

from playwright.sync_api import expect

from tests.browser.harness import PHONE, link

QUESTION = "Keep **few** weights: <b>$5</b> [here](https://example.org) [[nonzero]]"
NAME = "=SUM(1) Zoë 李"


def type_in(app, label, text):
    with app.answered():
        app.page.get_by_label(label, exact=True).fill(text)
        app.page.get_by_label(label, exact=True).blur()


def test_a_task_is_set_solved_handed_in_and_marked(visitor, tmp_path):
    teacher = visitor(reduced_motion="reduce").open("/teach" + link({"teach_view": "task"}))
    feedback = teacher.page.locator(".st-key-lesson_feedback")
    type_in(teacher, "Title", "Sparse moons")
    type_in(teacher, "Question", QUESTION)
    type_in(teacher, "Bound: Test accuracy (%)", "85")
    expect(feedback).to_contain_text("✗ Nonzero weights: at most 4. Now 5.")
    type_in(teacher, "Type a value: Strength λ", "0.05")
    expect(feedback).to_contain_text("Done.")
    address = teacher.page.locator("code").filter(has_text="task=").inner_text()

    student = visitor(reduced_motion="reduce", **PHONE).open(address.removeprefix(teacher.url))
    exercise = student.page.locator(".st-key-lesson_exercise")
    assert QUESTION in exercise.inner_text().replace("\u2060", "")
    assert exercise.locator("a, b").count() == 0
    expect(exercise).to_contain_text("Not yet.")
    assert student.plane().count() == exercise.get_by_label("Optimizer").count() == 0
    type_in(student, "Type a value: Strength λ", "0.05")
    expect(exercise).to_contain_text("Done.")
    # What is handed in is the attempt that passed, whatever came after it, and it outlasts the tab.
    type_in(student, "Type a value: Strength λ", "5")
    student = student.new_tab().open("/learn")
    student.page.get_by_role("button", name="Hand in").click()
    with student.answered():
        student.page.get_by_label("Your name").fill(NAME)
        expect(student.page.get_by_role("button", name="Save the file")).to_be_enabled()
        with student.page.expect_download() as download:
            student.page.get_by_role("button", name="Save the file").click()
        student.page.keyboard.press("Escape")
    download.value.save_as(tmp_path / "honest.json")

    content = (tmp_path / "honest.json").read_text()
    forged = json.loads(content) | {"name": "Mallory"}
    (key,) = forged["solutions"]
    forged["solutions"] = {key: [{"size": 10, "noise": 0.0, "epochs": 1}, None, None]}
    others = {"forged": json.dumps(forged), "again": content, "cut": content[:200], "essay": "Dear teacher"}
    for name, text in others.items():
        (tmp_path / f"{name}.json").write_text(text)
    teacher.page.get_by_role("radio", name="Marks").click()
    teacher.settle().page.locator("input[type=file]").set_input_files(
        [tmp_path / f"{name}.json" for name in ("honest", *others)]
    )
    main = teacher.page.get_by_test_id("stMain")
    expect(main).to_contain_text("Files marked: 2")
    for words in (
        "It repeats",
        "“cut.json” is not marked. It is damaged",
        "“essay.json” is not marked",
        "nothing proves",
    ):
        expect(main).to_contain_text(words)
    with teacher.page.expect_download() as download:
        teacher.page.get_by_role("button", name="CSV").first.click()
    header, *rows = csv.reader(download.value.path().read_text("utf-8-sig").splitlines())
    assert header[2].startswith("Sparse moons (")
    assert [row[:3] for row in rows] == [[f"'{NAME}", "1", "1"], ["Mallory", "0", "0"]]
    expect(main).to_contain_text("Strength λ: 0.05")
    teacher.select("Student", "2. Mallory")
    expect(main).to_contain_text("Not yet.")


def test_a_link_that_is_cut_short_says_so(app):
    app.open("/learn?task=1.abc~2.def")
    expect(app.page.get_by_text("This link could not be opened. It is damaged")).to_be_visible()
