// Numbers in words.

/** @import { Layer } from "./layer.js" */

/**
 * With enough digits that two values which differ never look alike, unless they were kept coarsely.
 * @param {Layer} layer
 * @param {number} value
 */
export function formatValue(layer, value, isCoarse = false) {
    if (layer.steps > 0) {
        return String(Number(value.toFixed(isCoarse ? 2 : 3)));
    }
    let digits = 1;
    while (
        digits < (isCoarse ? 5 : 9) &&
        Math.fround(Number(value.toPrecision(digits))) !== value
    ) {
        digits++;
    }
    return String(Number(value.toPrecision(digits)));
}

/**
 * A difference, with its unit unless that is the level.
 * @param {Layer} layer
 * @param {number} size
 */
export function formatSize(layer, size) {
    const brief = (/** @type {number} */ value) => String(Number(value.toPrecision(4)));
    if (layer.unit === "metres") {
        return size !== 0 && Math.abs(size) < 1 ? `${brief(size * 1000)} mm` : `${brief(size)} m`;
    }
    return layer.steps > 0 ? formatValue(layer, size) : brief(size);
}

/** @param {Layer} layer */
export function unitName({ unit }) {
    return unit === "stored" ? "stored values" : String(unit);
}

/** @param {number} count */
export function formatCount(count) {
    return count.toLocaleString("en");
}
