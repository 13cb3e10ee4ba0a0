// One judged picture, such as colour or depth, unpacked from the form that packing.h describes.
import { FIRST_WRONG } from "./results.js";

/** @type {Record<string, string | undefined>} */
const LAYER_TITLES = { color: "Colour", depth: "Depth", normal: "Normals", unlit: "Unlit colour" };

/** @param {string} base64 */
async function inflate(base64) {
    const letters = atob(base64);
    const bytes = new Uint8Array(letters.length);
    for (let i = 0; i < bytes.length; i++) {
        bytes[i] = letters.charCodeAt(i);
    }
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Int8Array(await new Response(stream).arrayBuffer());
}

/**
 * @param {Int8Array} bytes
 * @param {number} count of words in a plane
 * @returns {() => Int32Array} gives one plane after another
 */
function planeReader(bytes, count) {
    let at = 0;
    return () => {
        const words = new Int32Array(count);
        for (let shift = 0; shift < 32; shift += 8) {
            if (bytes[at++]) {
                addShifted(words, bytes.subarray(at, (at += count)), shift);
            }
        }
        return words;
    };
}

/**
 * @param {Int32Array} words
 * @param {Int8Array} bytes
 * @param {number} shift
 */
function addShifted(words, bytes, shift) {
    for (let i = 0; i < words.length; i++) {
        words[i] += bytes[i] << shift;
    }
}

/**
 * Works from first to last, so `others` may be an earlier part of the same words.
 * @param {Int32Array} words
 * @param {Int32Array} others
 */
function addWords(words, others) {
    for (let i = 0; i < words.length; i++) {
        words[i] += others[i];
    }
    return words;
}

/**
 * @param {Int32Array} words
 * @param {number} steps
 * @param {Float32Array} values
 */
function storeValues(words, steps, values) {
    if (steps > 0) {
        for (let i = 0; i < words.length; i++) {
            values[i] = words[i] / steps;
        }
        return;
    }
    const bits = new Int32Array(values.buffer, values.byteOffset);
    for (let i = 0; i < words.length; i++) {
        bits[i] = words[i] < 0 ? -(2 ** 31) - words[i] : words[i];
    }
}

export class Layer {
    /** @param {DOMStringMap} header */
    constructor(header) {
        this.name = header.name ?? "";
        this.title = LAYER_TITLES[this.name] ?? this.name[0].toUpperCase() + this.name.slice(1);
        this.width = Number(header.width);
        this.height = Number(header.height);
        this.unit = header.unit;
        this.steps = Number(header.steps);
        this.hasTolerance = "hasTolerance" in header;

        const count = this.width * this.height;
        const channels = () =>
            Array.from({ length: Number(header.channels) }, () => new Float32Array(count));
        this.reference = channels();
        this.capture = channels();
        this.low = channels();
        this.high = channels();
        this.results = new Uint8Array(count);
        this.widenedBy = new Uint8Array(count);
        /** The wrong pixels' count, the index of the worst, and the span of their errors. */
        this.wrong = { count: 0, worst: -1, least: Infinity, most: 0 };
    }

    /** @param {HTMLTemplateElement} template */
    static async unpack({ dataset, content }) {
        const layer = new Layer(dataset);
        const size = Number(dataset.bandRows) * layer.width;
        for (const [band, text] of (content.textContent ?? "").trim().split("\n").entries()) {
            const first = band * size;
            const count = Math.min(size, layer.results.length - first);
            layer.#storeBand(planeReader(await inflate(text), count), first);
        }
        layer.#tallyWrong();
        return layer;
    }

    /**
     * @param {() => Int32Array} next
     * @param {number} first pixel of the band
     */
    #storeBand(next, first) {
        this.results.set(next(), first);
        this.widenedBy.set(next(), first);
        const channels = this.reference.map(() => {
            const [reference, tenths, capture, low, high] = Array.from({ length: 5 }, next);
            addWords(reference.subarray(this.width), reference);
            for (let i = 0; this.steps === 0 && i < high.length; i++) {
                high[i] -= low[i];
            }
            return { reference, tenths, capture, low, high };
        });
        if (channels.length === 3) {
            addWords(channels[0].reference, channels[1].reference);
            addWords(channels[2].reference, channels[1].reference);
        }
        for (const [c, { reference, tenths, capture, low, high }] of channels.entries()) {
            storeValues(addWords(capture, reference), this.steps, this.capture[c].subarray(first));
            storeValues(addWords(low, reference), this.steps, this.low[c].subarray(first));
            storeValues(addWords(high, reference), this.steps, this.high[c].subarray(first));
            if (this.steps === 1) {
                for (let i = 0; i < reference.length; i++) {
                    reference[i] = 10 * reference[i] + tenths[i];
                }
            }
            const steps = this.steps === 1 ? 10 : this.steps;
            storeValues(reference, steps, this.reference[c].subarray(first));
        }
    }

    #tallyWrong() {
        const { wrong, results } = this;
        // The summary's worst pixel is the first of those that are equal to a tenth of a level.
        const inTenths = this.hasTolerance && this.unit === "levels";
        for (let i = 0; i < results.length; i++) {
            if (results[i] >= FIRST_WRONG) {
                const error = inTenths ? Math.round(10 * this.error(i)) / 10 : this.error(i);
                if (wrong.count++ === 0 || error > wrong.most) {
                    wrong.worst = i;
                    wrong.most = error;
                }
                wrong.least = Math.min(wrong.least, error);
            }
        }
    }

    /**
     * How far the capture is from the reference, in the channel that differs most.
     * @param {number} index
     */
    error(index) {
        let most = 0;
        for (let c = 0; c < this.reference.length; c++) {
            // Equal infinities give NaN, which is not more.
            const size = Math.abs(this.capture[c][index] - this.reference[c][index]);
            most = size > most ? size : most;
        }
        return most;
    }

    /**
     * The next wrong pixel in reading order, going round at the end.
     * @param {number} index
     */
    nextWrong(index) {
        const { results } = this;
        for (let step = 1; step < results.length; step++) {
            if (results[(index + step) % results.length] >= FIRST_WRONG) {
                return (index + step) % results.length;
            }
        }
        return index;
    }
}
