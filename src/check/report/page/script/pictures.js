// A layer's pictures: its two sides, and its two maps.
import { contextOf, make } from "./dom.js";
import { FIRST_WRONG, RESULTS, SAME } from "./results.js";

/** @import { Layer } from "./layer.js" */
/** @typedef {{black: number, white: number}} Shades the values that are shown as those */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/**
 * Gives a canvas to draw at a scale, how many pixels each of its own stands for, and whether it may
 * be smoothed.
 * @typedef {(scale: number) => {canvas: HTMLCanvasElement, step: number, smooth: boolean}} Picture
 */

// A map's pixel is a place in the palette: a dim grey, a result, or a heat.
const GREYS = 64;
const FIRST_HEAT = 128;
const HEATS = 128;

/** @type {(red: number, green: number, blue: number) => number} as ImageData holds it */
const opaque = (red, green, blue) => (255 << 24) | (blue << 16) | (green << 8) | red;

/** From red to yellow, as in the heat map that --diff writes. */
export const heatColor = (/** @type {number} */ share) => [255, 42 + Math.round(210 * share), 26];

const PALETTE = Int32Array.from({ length: FIRST_HEAT + HEATS }, (_, place) => {
    if (place >= FIRST_HEAT) {
        const [red, green, blue] = heatColor((place - FIRST_HEAT) / (HEATS - 1));
        return opaque(red, green, blue);
    }
    const rgb =
        place < GREYS ? place * 0x010101 : parseInt(RESULTS[place - GREYS]?.color.slice(1), 16);
    return opaque(rgb >> 16, (rgb >> 8) & 255, rgb & 255);
});

/**
 * @param {number} width
 * @param {Int32Array<ArrayBuffer>} pixels
 */
function canvasOf(width, pixels) {
    const image = new ImageData(new Uint8ClampedArray(pixels.buffer), width);
    const canvas = make("canvas", { width, height: image.height });
    contextOf(canvas).putImageData(image, 0, 0);
    return canvas;
}

/**
 * The shades that span the reference in a box. Depth is white where it is least.
 * @param {Layer} layer
 * @param {Box} box
 * @returns {Shades}
 */
export function fitShades(layer, box) {
    let [least, second, most] = [Infinity, -Infinity, -Infinity];
    for (const values of layer.reference) {
        for (let y = box.y; y < box.y + box.height; y++) {
            for (let i = y * layer.width + box.x, end = i + box.width; i < end; i++) {
                if (Number.isFinite(values[i]) && values[i] !== most) {
                    least = Math.min(least, values[i]);
                    second = Math.max(second, Math.min(most, values[i]));
                    most = Math.max(most, values[i]);
                }
            }
        }
    }
    if (!(least < most)) {
        least = Number.isFinite(least) ? least : 0;
        most = least + 1;
    }
    // The greatest depth is mostly the empty background's, far behind all else.
    return layer.name === "depth"
        ? { black: second > least ? second : most, white: least }
        : { black: least, white: most };
}

/**
 * @param {Layer} layer
 * @returns {Shades}
 */
export function usualShades(layer) {
    if (layer.unit === "levels") {
        return { black: 0, white: 255 };
    }
    const { width, height } = layer;
    return layer.name === "depth"
        ? fitShades(layer, { x: 0, y: 0, width, height })
        : { black: 0, white: 1 };
}

/**
 * @param {Float32Array[]} channels
 * @param {Shades} shades
 */
function shade(channels, { black, white }) {
    const bytes = new Uint8ClampedArray(4 * channels[0].length).fill(255);
    const gain = 255 / (white - black);
    for (let c = 0; c < 3; c++) {
        const values = channels[c % channels.length];
        for (let i = 0; i < values.length; i++) {
            bytes[4 * i + c] = (values[i] - black) * gain;
        }
    }
    return bytes;
}

/**
 * @param {Layer} layer
 * @param {"reference" | "capture"} side
 * @param {Shades} shades
 * @returns {Picture}
 */
export function drawSide(layer, side, shades) {
    const canvas = canvasOf(layer.width, new Int32Array(shade(layer[side], shades).buffer));
    return (scale) => ({ canvas, step: 1, smooth: scale < 1 });
}

/**
 * The errors at the two ends of the heat map's scale, which is logarithmic.
 * @param {Layer} layer
 */
export function heatScale({ unit, wrong }) {
    if (unit === "levels") {
        return { base: 4, first: 0, last: 3 };
    }
    const power = (/** @type {number} */ error) => Math.min(Math.max(Math.log10(error), -45), 39);
    const first = Math.floor(power(wrong.least));
    return { base: 10, first, last: Math.max(Math.ceil(power(wrong.most)), first + 1) };
}

/**
 * Shrinks a map so that a wrong pixel is never lost: the worst stands for all that share its place.
 * @param {Uint8Array} places
 * @param {number} width
 * @param {number} step
 */
function shrinkMap(places, width, step) {
    const height = places.length / width;
    const across = Math.ceil(width / step);
    const small = new Uint8Array(across * Math.ceil(height / step));
    for (let y = 0, i = 0; y < height; y++) {
        const row = Math.floor(y / step) * across;
        for (let x = 0; x < width; x++, i++) {
            if (places[i] >= FIRST_HEAT || (x % step === 0 && y % step === 0)) {
                const to = row + Math.floor(x / step);
                small[to] = Math.max(small[to], places[i]);
            }
        }
    }
    const pixels = new Int32Array(small.length);
    for (let i = 0; i < small.length; i++) {
        pixels[i] = PALETTE[small[i]];
    }
    return canvasOf(across, pixels);
}

/**
 * @param {Layer} layer
 * @param {Uint8Array} results or the reasons for each pixel's tolerance
 * @returns {Picture}
 */
export function drawMap(layer, results) {
    const backdrop = shade(layer.reference, usualShades(layer));
    const { base, first, last } = heatScale(layer);
    const places = new Uint8Array(results.length);
    for (let i = 0; i < places.length; i++) {
        if (results[i] >= FIRST_WRONG) {
            const share = (Math.log(layer.error(i)) / Math.log(base) - first) / (last - first);
            places[i] = FIRST_HEAT + (HEATS - 1) * Math.min(Math.max(share, 0), 1);
        } else if (results[i] === SAME) {
            places[i] = (backdrop[4 * i] + 2 * backdrop[4 * i + 1] + backdrop[4 * i + 2]) >> 4;
        } else {
            places[i] = GREYS + results[i];
        }
    }
    /** @type {HTMLCanvasElement[]} */
    const canvases = [];
    return (scale) => {
        const step = Math.ceil(1 / scale - 1e-9);
        canvases[step] ??= shrinkMap(places, layer.width, step);
        return { canvas: canvases[step], step, smooth: false };
    };
}
