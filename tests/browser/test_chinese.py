"""The language follows the browser or the link, switching loses nothing, and no English is left."""

import re
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from playground.pages.descent import page as descent
from playground.pages.playground.views import choice as playground
from playground.pages.priors import page as priors
from tests.browser.files import close_dialog, give
from tests.browser.harness import link

HOUSES = "面积,城区,价格\n" + "".join(f"{40 + n},{'东西'[n % 2]}城,{90 + n * 7 % 50}\n" for n in range(60))
QUICK = {"size": 50, "degree": 2, "epochs": 10}

# Formulas and code are in no language, and Streamlit's own words cannot be translated.
TEXTS = """() => {
    const skipped = "style, script, noscript, code, .katex, [data-testid=stFileUploaderDropzone]";
    const texts = (node) => {
        if (node.nodeType === Node.TEXT_NODE) return [node.data];
        if (node.matches?.(skipped)) return [];
        return [...node.childNodes, ...(node.shadowRoot?.childNodes ?? [])].flatMap(texts);
    };
    return [...document.querySelectorAll("[data-testid=stMain], [data-testid=stSidebar], [role=dialog]")]
        .flatMap(texts);
}"""
PHRASE = re.compile(r"[A-Za-z]{2,},? [a-z]{2,}")


def english_in(app):
    return {text for text in app.page.evaluate(TEXTS) if PHRASE.search(text)}


def language_in_address(app):
    return parse_qs(urlsplit(app.page.evaluate("location.href")).query).get("lang")


def choose(app, name):
    app.press(name)
    return app.settle()


def go_to(app, page):
    app.page.get_by_role("link", name=page, exact=True).click()
    return app.settle()


def test_the_language_follows_the_browser_unless_the_link_names_one(visitor):
    for locale, query, title, code in [
        ("zh-CN", "", "用你自己的表格训练", "zh"),
        ("de-DE", "", "Train on a table of your own", "en"),
        ("zh-CN", "?lang=en", "Train on a table of your own", "en"),
    ]:
        app = visitor(locale=locale).open("/data" + query, has_stage=False)
        expect(app.page.get_by_role("heading", name=title)).to_be_visible()
        expect(app.page.locator("html")).to_have_attribute("lang", code)
        assert language_in_address(app) == ([code] if query else None)


def test_the_language_of_a_link_stays_across_pages_and_a_reload(visitor):
    app = visitor(locale="en-US").open("/?lang=zh")
    for page in ("对比", "课程", "你的数据"):
        assert language_in_address(go_to(app, page)) == ["zh"]
    app.page.reload()
    expect(app.page.get_by_role("heading", name="用你自己的表格训练")).to_be_visible(timeout=30_000)


def test_switching_keeps_the_settings_and_the_drawing(app):
    app.open("/" + link(**QUICK)).select("Prior", "Gaussian (L2)")
    app.click(0.1, 0.1)
    expect(app.stage).to_have_attribute("data-fitted-points", "51")
    workspace = app.settle().workspace()
    assert (workspace.experiment.prior, len(workspace.experiment.drawing.added)) == ("gaussian", 1)
    for name, code, title in [("简体中文", "zh", "决策边界"), ("English", "en", "Decision boundary")]:
        expect(choose(app, name).stage.get_by_text(title).first).to_be_visible()
        assert (app.workspace(), app.count("fitted-points"), language_in_address(app)) == (
            workspace,
            51,
            [code],
        )


def test_switching_keeps_an_uploaded_table(app):
    give(app.open("/data", has_stage=False), "房价.csv", HOUSES.encode("gb18030"))
    expect(app.stage).to_have_attribute("data-fitted-points", "60", timeout=30_000)
    assert english_in(app.settle())  # so the search for English can find it
    choose(app, "简体中文")
    for text in ("60 行，3 列", "3. 评判", "面积"):
        expect(app.page.get_by_text(text).filter(visible=True).first).to_be_visible()
    assert app.count("fitted-points") == 60
    # A grid's text follows its picture a little later.
    for cell in ("标准化权重", "平均绝对误差", "预测值：价格"):
        expect(app.page.get_by_test_id("stDataFrame").get_by_text(cell)).to_be_attached()
    assert english_in(app) == set()


def test_no_page_or_view_shows_an_english_phrase(app):
    found = english_in(app.open("/" + link(**QUICK) + "&lang=zh"))
    for page, views in [
        ("对比", ()),
        ("先验", priors.VIEWS),
        ("梯度下降", descent.NAMES),
        ("课程", ()),
        ("实验台", ()),
    ]:
        found |= english_in(go_to(app, page))
        for place in range(1, len(views)):
            app.page.get_by_role("radiogroup", name="视图").get_by_role("radio").nth(place).click()
            found |= english_in(app.settle())
    for button in ("固定", "你的模型", "先猜一猜", "从这里训练"):
        found |= english_in(choose(app, button))
    for place in range(1, len(playground.VIEWS)):
        app.page.get_by_role("combobox", name="视图").click()
        app.page.get_by_role("option").nth(place).click()
        found |= english_in(app.settle())
    app.page.get_by_role("button", name="分享、保存或导出").click()
    for tab in ("链接", "保存与打开", "导出"):
        app.page.get_by_role("tab", name=tab).click()
        found |= english_in(app.settle())
    found |= english_in(go_to(close_dialog(app), "你的数据"))
    assert found == set()
