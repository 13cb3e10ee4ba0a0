// What the verdict says of one pixel.
import { contextOf, make } from "./dom.js";
import { formatSize, formatValue } from "./numbers.js";
import { FIRST_WRONG, RESULTS, SAME } from "./results.js";

/** @import { Layer } from "./layer.js" */
/** @import { Picture } from "./pictures.js" */

const LOUPE_PIXELS = 11;
const LOUPE_SCALE = 18;

/**
 * @param {Layer} layer
 * @param {number} index
 */
export function describeResult(layer, index) {
    const { kind, label, sentence } = RESULTS[layer.results[index]];
    if (layer.results[index] === SAME && layer.error(index) > 0) {
        const close = "The values differ by no more than storing them does.";
        return { kind, heading: "same but for rounding", sentence: close };
    }
    return { kind, heading: kind === label ? label : `${kind}: ${label}`, sentence };
}

/**
 * @param {Layer} layer
 * @param {number} index
 */
function valueTable(layer, index) {
    const isCoarse = layer.hasTolerance && layer.results[index] < FIRST_WRONG;
    const format = (/** @type {number} */ value) => formatValue(layer, value, isCoarse);
    const channels = layer.reference.map((_, c) => {
        const [reference, capture] = [layer.reference[c][index], layer.capture[c][index]];
        const [low, high] = [layer.low[c][index], layer.high[c][index]];
        const difference = capture === reference ? 0 : capture - reference;
        const ends = (low === high ? [low] : [low, high]).map(format);
        return {
            isOutside: capture < low || capture > high,
            cells: [
                format(reference),
                format(capture),
                (difference > 0 ? "+" : "") + formatSize(layer, difference),
                ends.join(" to "),
            ],
        };
    });
    const names = channels.length === 3 ? ["R", "G", "B"] : [layer.title];
    const head = [String(layer.unit), ...names].map((name) => make("th", { scope: "col" }, name));
    const rows = ["Reference", "Capture", "Difference", "Allowed"].map((title, row) =>
        make(
            "tr",
            {},
            make("th", { scope: "row" }, title),
            ...channels.map(({ cells, isOutside }) => {
                const isMarked = isOutside && title === "Capture";
                return make("td", {}, isMarked ? make("mark", {}, cells[row]) : cells[row]);
            }),
        ),
    );
    return make("table", { className: layer.unit }, make("tr", {}, ...head), ...rows);
}

/**
 * @param {Layer} layer
 * @param {number} index
 */
export function readingOf(layer, index) {
    const { kind, heading, sentence } = describeResult(layer, index);
    const reason = RESULTS[layer.widenedBy[index]];
    const isWidened = layer.hasTolerance && reason.kind === "excused" && kind !== "excused";
    return make(
        "section",
        { className: `reading ${kind}` },
        make("h2", {}, `${layer.title} `, make("span", {}, heading)),
        valueTable(layer, index),
        make("p", {}, sentence, isWidened ? ` The range allows for: ${reason.label}.` : ""),
    );
}

/**
 * A square that shows on any colour.
 * @param {CanvasRenderingContext2D} context
 * @param {number} x of its centre
 * @param {number} y
 * @param {number} side of what it leaves clear
 * @param {number} line
 */
export function drawMarker(context, x, y, side, line) {
    context.lineWidth = line;
    for (const [ring, color] of ["#000", "#fff", "#000"].entries()) {
        const reach = side / 2 + (ring + 0.5) * line;
        context.strokeStyle = color;
        context.strokeRect(x - reach, y - reach, 2 * reach, 2 * reach);
    }
}

/**
 * The pixels around one, enlarged.
 * @param {string} title
 * @param {Picture} picture
 * @param {{x: number, y: number}} pixel
 */
export function loupeOf(title, picture, { x, y }) {
    const side = LOUPE_PIXELS * LOUPE_SCALE;
    const reach = (LOUPE_PIXELS - 1) / 2;
    const canvas = make("canvas", { width: side, height: side, role: "img" });
    canvas.ariaLabel = `${title} around the held pixel`;
    const context = contextOf(canvas);
    context.imageSmoothingEnabled = false;
    const around = /** @type {const} */ ([x - reach, y - reach, LOUPE_PIXELS, LOUPE_PIXELS]);
    context.drawImage(picture(1).canvas, ...around, 0, 0, side, side);
    drawMarker(context, side / 2, side / 2, LOUPE_SCALE, 2);
    return make("figure", {}, canvas, make("figcaption", {}, title));
}
