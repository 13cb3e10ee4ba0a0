// The viewer's controls, a suite's overview, a narrow window, and the page without its script.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

/** @import { Reader } from "./reader.js" */

/** @param {Reader} reader */
export async function holdingAPixel(reader) {
    const { mouse, keyboard } = reader.page;
    const { size, color, depth } = await reader.open("check");
    assert.match(await reader.text("h1"), /^Fail <img src=x/);
    assert.match(await reader.text(".sides"), /json at 2 s, 36×66, with sun.energy=1.*depth.pfm/);
    assert.deepEqual(await reader.held(), color.at);

    const { x, y, width, height } = await reader.box(".stage");
    const zoom = (height - 20) / size[1];
    /** @type {(column: number, row: number) => [number, number]} */
    const over = (column, row) => [
        Math.round(x + width / 2 + (column + 0.5 - size[0] / 2) * zoom),
        Math.round(y + height / 2 + (row + 0.5 - size[1] / 2) * zoom),
    ];
    const before = await reader.stage();
    await mouse.move(...over(30, 3));
    assert.equal(await reader.text(".hover"), "(30, 3) same");
    assert.deepEqual(await reader.held(), color.at);
    await mouse.click(...over(30, 3));
    assert.notEqual((await reader.stage()).digest, before.digest, "the marker moves");
    await mouse.click(...over(7, 50));
    await keyboard.press("ArrowRight");
    await keyboard.press("ArrowUp");
    assert.deepEqual(await reader.held(), [8, 49]);

    // A drag pans and picks nothing, and the wheel zooms about the pointer.
    await mouse.down();
    await mouse.move(...over(17, 40));
    await mouse.up();
    await mouse.wheel({ deltaY: -200 });
    assert.deepEqual(await reader.held(), [8, 49]);
    await mouse.click(...over(17, 40));
    assert.deepEqual(await reader.held(), [7, 50]);
    assert.ok(parseInt(await reader.text(".zoom")) > 150 * zoom);

    await reader.page.click("[value=depth]");
    await reader.page.click("[data-action=worst]");
    assert.deepEqual(await reader.held(), depth.at);
    assert.match(await reader.text(".legend"), /Wrong.*\d mm.*\d m/);
    await keyboard.press("f");
    await reader.page.click(".places button:last-child");
    assert.ok(parseInt(await reader.text(".zoom")) > 110 * zoom, "it zooms to an object's box");
}

/** @param {Reader} reader */
export async function eachViewSaysWhatItShows(reader) {
    await reader.open("check");
    /** @type {Record<string, number>} */
    const digests = {};
    for (const [view, caption, legend] of /** @type {const} */ ([
        ["Reference", "Reference", /^Colour, in levels/],
        ["Capture", "Capture", /^Colour, in levels/],
        ["Wipe", "Reference | Capture", /^Colour, in levels/],
        ["Heat map", "Heat map", /^Wrong.*in levels.*64\+.*Excused/],
        ["Tolerance map", "Tolerance map", /^Why correct GPUs may differ/],
    ])) {
        await reader.page.click(`[value="${view}"]`);
        assert.equal(await reader.text(".caption:not(.hover)"), caption);
        assert.match(await reader.text(".legend"), legend);
        digests[view] = (await reader.stage()).digest;
    }
    assert.equal(new Set(Object.values(digests)).size, 5);
    await reader.page.click("[value=Flicker]");
    for (const side of ["Capture", "Reference"]) {
        await reader.page.waitForSelector(`.caption.left::-p-text(${side})`);
    }
}

/** @param {Reader} reader */
export async function aNarrowWindow(reader) {
    await reader.open("lone", { width: 390 });
    await reader.page.keyboard.press("5");
    const { x, y } = await reader.box(".stage");
    await reader.page.mouse.click(Math.round(x + 20), Math.round(y + 20));
    assert.ok(parseInt(await reader.text(".zoom")) < 25);
    assert.ok((await reader.stage()).hot > 0, "a lone wrong pixel outlasts the shrinking");
    const values = await reader.box(".reading table");
    assert.ok(values.top - (await reader.box(".stage")).bottom < 60 && values.bottom < 768);
    const misfits = await reader.page.$$eval("button, input, table, dd", (found) =>
        found
            .filter((one) => {
                const { right, height } = one.getBoundingClientRect();
                const isTooSmall = height > 0 && height < 44 && one.matches("button, input");
                return right > innerWidth || isTooSmall;
            })
            .map((one) => one.outerHTML),
    );
    assert.deepEqual(misfits, []);
}

/** @param {Reader} reader */
export async function aSuite(reader) {
    const { page } = reader;
    await reader.open("suite", { until: ".filter" });
    assert.deepEqual(await reader.texts(".name"), ["moved", "gone", "too large", "right"]);
    assert.deepEqual(await reader.texts(".check"), []);
    await page.type(".filter input", "missing");
    assert.deepEqual(await reader.texts(".name"), ["gone"]);

    await reader.open("suite", { until: ".filter" });
    await page.click(".filter [value=cannot_judge]");
    await page.click("li:not([hidden]) a");
    assert.match(await reader.text("header"), /^Cannot judge too large .*its size is 36x66/);
    assert.equal(await page.$eval(":target img", (image) => image.naturalWidth), 36);

    await page.click("#steps a");
    await page.click(".filter [value='']");
    await page.click("li a");
    await page.waitForSelector(":target .loupes canvas");
    await page.click("#steps a:last-child");
    assert.equal(await reader.text("h1"), "Fail gone");
}

/** @param {Reader} reader */
export async function withoutItsScript(reader) {
    await reader.page.goto("about:blank");
    await reader.page.setContent(readFileSync("check.html", "utf8").replace(/<script[^]*/, ""));
    assert.match(await reader.text(".check"), /^Fail .*no cause was looked for.*pixels are wrong/);
    assert.equal((await reader.texts("img[alt='Heat map']")).length, 1);
}
