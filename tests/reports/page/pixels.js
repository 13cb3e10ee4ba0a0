// Every pixel's label is held to the values and the range that are shown beside it, and those to the
// files and to the JSON report.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

/** @import { Reader } from "./reader.js" */
/** @typedef {{heading: string, rows: string[][], marked: number}} Reading */

/** The scene's background, #87b5e0, which the last pixel of the top row shows. */
const SKY = ["135", "181", "224"];

/**
 * Runs in the page: types in each pixel's place, and reads what is said of it in each layer.
 * @param {number[]} size
 */
function readEveryPixel([width, height]) {
    const [x, y] = document.querySelectorAll("input[name]");
    // This spares the browser a layout for each pixel.
    document.body.hidden = true;
    const readings = [];
    for (let index = 0; index < width * height; index++) {
        Object.assign(x, { value: index % width });
        Object.assign(y, { value: Math.floor(index / width) }).dispatchEvent(new Event("change"));
        for (const reading of document.querySelectorAll(".reading")) {
            readings.push({
                heading: reading.querySelector("h2")?.textContent,
                rows: [...reading.querySelectorAll("tr")]
                    .slice(1)
                    .map((row) => [...row.querySelectorAll("td")].map((cell) => cell.textContent)),
                marked: reading.querySelectorAll("mark").length,
            });
        }
    }
    document.body.hidden = false;
    return JSON.stringify(readings);
}

/** @param {Reading} reading */
function expectConsistent(reading) {
    const { heading, marked } = reading;
    const [reference, capture, , allowed] = reading.rows;
    const outside = allowed.filter((range, c) => {
        const [low, high = low] = range.split(" to ").map(Number);
        return !(Number(capture[c]) >= low && Number(capture[c]) <= high);
    });
    const shown = JSON.stringify(reading);
    assert.equal(marked, outside.length, shown);
    if (!/ignored|sliver/.test(heading)) {
        assert.equal(outside.length > 0, heading.includes("wrong"), shown);
    }
    if (heading.endsWith("same")) {
        assert.deepEqual(capture, reference, shown);
    }
}

/**
 * @param {Reader} reader
 * @param {string} name
 */
async function readPage(reader, name) {
    const report = await reader.open(name);
    /** @type {Reading[]} */
    const readings = JSON.parse(await reader.page.evaluate(readEveryPixel, report.size));
    readings.forEach(expectConsistent);
    /** @param {string} start */
    const headed = (start) => readings.filter(({ heading }) => heading.startsWith(start));
    return { report, headed };
}

/**
 * @param {Reading[]} readings
 * @param {number} row
 * @param {string} path of a little-endian PFM file, whose bottom row comes first
 * @param {number} share by which a value may differ
 */
function expectFile(readings, row, path, share = 0) {
    const file = readFileSync(path);
    const [width, height] = file.toString("latin1", 3, 20).split(/\s/).map(Number);
    assert.equal(readings.length, width * height);
    for (const [index, { rows }] of readings.entries()) {
        const fromEnd = (Math.floor(index / width) + 1) * width - (index % width);
        for (const [c, shown] of rows[row].entries()) {
            const stored = file.readFloatLE(file.length - 4 * (fromEnd * rows[row].length - c));
            const error = Math.abs(Math.fround(Number(shown)) - stored);
            assert.ok(error <= share * stored, `${shown} is shown for ${stored}`);
        }
    }
}

/** @param {Reader} reader */
export async function everyPixelOfColourAndDepth(reader) {
    const { report, headed } = await readPage(reader, "check");
    assert.equal(headed("Colour wrong").length, report.color.wrong);
    assert.equal(headed("Depth wrong").length, report.depth.wrong);
    assert.equal(headed("Colour ignored").length, report.ignored);
    for (const layer of ["Colour", "Depth"]) {
        for (const label of [
            "wrong: outside its range",
            "wrong: off with its neighbours",
            "same",
        ]) {
            assert.ok(headed(`${layer} ${label}`).length > 0, `no pixel is ${layer} ${label}`);
        }
    }
    assert.deepEqual(headed("Colour")[report.size[0] - 1].rows[1], SKY);
    expectFile(headed("Depth"), 1, "wrong-depth.pfm", 1e-4);
}

/** @param {Reader} reader */
export async function everyPixelOfAFloatCapture(reader) {
    const { report, headed } = await readPage(reader, "check-floats");
    assert.equal(headed("Colour wrong").length, report.color.wrong);
    assert.deepEqual(headed("Colour")[report.size[0] - 1].rows[1], SKY);
}

/** @param {Reader} reader */
export async function everyPixelOfTwoFloatFiles(reader) {
    for (const [name, layer, ending] of [
        ["diff-floats", "Colour", ".pfm"],
        ["diff-depth", "Depth", "-depth.pfm"],
    ]) {
        const { report, headed } = await readPage(reader, name);
        assert.equal(headed(`${layer} wrong`).length, report.wrong);
        assert.equal(headed(`${layer} excused: within the limit`).length, report.excused);
        expectFile(headed(layer), 0, `right${ending}`);
        expectFile(headed(layer), 1, `wrong${ending}`);
    }
    assert.match(await reader.text(".sides"), /right-depth.pfm.*wrong-depth.pfm.*more than 0.005/);
}

/** @param {Reader} reader */
export async function everyPixelOfAShaderAndItsLine(reader) {
    const { report, headed } = await readPage(reader, "shader");
    assert.equal(headed("Colour wrong").length, report.color.wrong);
    assert.ok(headed("Colour excused: undetermined").length > 0);
    await reader.page.click("[value='Tolerance map']");
    assert.match(await reader.text(".legend"), new RegExp(`undetermined ${report.undetermined}`));

    const lines = await reader.texts(".source li");
    assert.equal(lines[0], "#version 300 es");
    assert.match(lines[6], /<\/ol><script>alert\(1\)<\/script>$/);
    assert.equal(report.lines[0].line, 9);
    assert.match(await reader.text(".source li:nth-child(9) mark"), /^float speckle = .*;$/);

    // That line is not why this check failed, but it is why the other cannot be judged.
    assert.equal(await reader.text(".quote"), "");
    await reader.open("doubtful");
    assert.match(await reader.text("header"), /^Cannot judge.*speckled.frag:9 float speckle/);
}
