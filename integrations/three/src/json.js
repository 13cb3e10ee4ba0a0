const LARGEST_FLOAT = 3.4028235e38;

/**
 * The shortest decimal that is the same 32-bit float. JSON has no infinity, and no NaN.
 * @param {number} value
 */
export function shortest(value) {
    const float = Math.fround(Math.max(-LARGEST_FLOAT, Math.min(value || 0, LARGEST_FLOAT)));
    let digits = 1;
    while (Math.fround(Number(float.toPrecision(digits))) !== float) {
        digits++;
    }
    return Number(float.toPrecision(digits));
}

/**
 * Indented, with each list of numbers on one line.
 * @param {unknown} document
 */
export function printJson(document) {
    return JSON.stringify(document, null, 2).replace(
        /\[\n([-+.,e\d\s]+)\]/g,
        (_, numbers) => `[${numbers.trim().replace(/\s+/g, " ")}]`,
    );
}
