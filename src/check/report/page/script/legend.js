// What the colours of the present view mean.
import { make } from "./dom.js";
import { formatCount, formatSize, unitName } from "./numbers.js";
import { heatColor, heatScale } from "./pictures.js";
import { FIRST_WRONG, RESULTS, SAME } from "./results.js";

/** @import { Layer } from "./layer.js" */
/** @import { Shades } from "./pictures.js" */

const MOST_TICKS = 5;
const GREY_RAMP = "linear-gradient(90deg, #000, #fff)";

/** @type {(title: string, ...items: (Node | string)[]) => HTMLElement} */
const legendRow = (title, ...items) => make("div", {}, make("b", {}, title), ...items);

/** @param {string} background */
function swatch(background) {
    const element = make("i");
    element.style.background = background;
    return element;
}

/**
 * Each result that some pixel has, with its count, the commonest first.
 * @param {Uint8Array} results
 * @param {string} sameLabel
 */
function listResults(results, sameLabel) {
    const counts = new Uint32Array(RESULTS.length);
    for (let i = 0; i < results.length; i++) {
        counts[results[i]]++;
    }
    return RESULTS.map((result, code) => ({ ...result, code, count: counts[code] }))
        .filter(({ count }) => count > 0)
        .sort((a, b) => b.count - a.count)
        .map(({ kind, code, color, label, sentence, count }) => ({
            kind,
            item: make(
                "span",
                { title: code === SAME ? "" : sentence },
                code < FIRST_WRONG ? swatch(color) : "",
                `${code === SAME ? sameLabel : label} `,
                make("small", {}, formatCount(count)),
            ),
        }));
}

/** @param {Layer} layer */
function heatRamp(layer) {
    const { base, first, last } = heatScale(layer);
    const ticks = make("span");
    const stride = Math.ceil((last - first) / (MOST_TICKS - 1));
    for (let power = first; power <= last; power += stride) {
        const isOpen = layer.unit === "levels" && power === last;
        const tick = make("small", {}, formatSize(layer, base ** power) + (isOpen ? "+" : ""));
        tick.style.left = `${(100 * (power - first)) / (last - first)}%`;
        ticks.append(tick);
    }
    const bar = swatch(`linear-gradient(90deg, rgb(${heatColor(0)}), rgb(${heatColor(1)}))`);
    return make("span", { className: `ramp ${layer.unit}` }, bar, ticks);
}

/** @param {Layer} layer */
export function heatLegend(layer) {
    const listed = listResults(layer.results, "same");
    /** @type {(title: string, kinds: string[], ...first: (Node | string)[]) => HTMLElement[]} */
    const row = (title, kinds, ...first) => {
        const items = listed.filter(({ kind }) => kinds.includes(kind)).map(({ item }) => item);
        return items.length > 0 ? [legendRow(title, ...first, ...items)] : [];
    };
    const unit = layer.unit === "metres" ? "" : `, in ${unitName(layer)}`;
    return [
        ...row("Wrong", ["wrong"], make("span", {}, `Error${unit}`), heatRamp(layer)),
        ...row("Excused", ["excused"]),
        ...row("Others", ["same", "ignored"]),
    ];
}

/** @param {Layer} layer */
export function toleranceLegend(layer) {
    const items = listResults(layer.widenedBy, "rounding alone").map(({ item }) => item);
    return [
        make("div", {}, "Why correct GPUs may differ at each pixel. No colour here is a failure."),
        make("div", {}, ...items),
    ];
}

/**
 * The values that are shown as black and as white, which the user may change.
 * @param {Layer} layer
 * @param {Shades} shades
 * @param {{set: (shades: Shades) => void, fit: () => Shades, usual: () => Shades}} actions
 */
export function shadesLegend(layer, shades, { set, fit, usual }) {
    const black = make("input", { type: "number", step: "any", ariaLabel: "Shown as black" });
    const white = make("input", { type: "number", step: "any", ariaLabel: "Shown as white" });
    black.onchange = white.onchange = () => {
        if (Math.abs(white.valueAsNumber - black.valueAsNumber) > 0) {
            set({ black: black.valueAsNumber, white: white.valueAsNumber });
        }
    };
    /** @param {Shades} chosen */
    const fill = (chosen) => {
        black.value = String(Number(chosen.black.toPrecision(5)));
        white.value = String(Number(chosen.white.toPrecision(5)));
        return chosen;
    };
    fill(shades);
    return [
        legendRow(
            `${layer.title}, in ${unitName(layer)}`,
            make("span", { className: "shades" }, black, swatch(GREY_RAMP), white),
            make("button", { onclick: () => set(fill(fit())) }, "Stretch to what is in view"),
            make("button", { onclick: () => set(fill(usual())) }, "Reset"),
        ),
    ];
}
