// A suite's list of checks: its filter, its small pictures, and the way from one check to the next.
import { find, findAll, fromTemplate, make, press } from "./dom.js";

const FILTERS = { "": "All", fail: "Fail", cannot_judge: "Cannot judge", pass: "Pass" };

/** @param {HTMLElement} overview */
function linksOf(overview) {
    return findAll(overview, "li:not([hidden]) > a", HTMLAnchorElement);
}

/** @param {HTMLElement} overview */
export function addFilter(overview) {
    const rows = findAll(overview, "li", HTMLElement);
    const filter = fromTemplate("filter");
    const search = find(filter, "input", HTMLInputElement);
    const choice = find(filter, ".choice", HTMLElement);
    let verdict = "";
    /** @type {(row: HTMLElement, wanted: string) => boolean} */
    const has = (row, wanted) => !wanted || row.dataset.verdict === wanted;

    function apply() {
        const words = search.value.toLowerCase().split(/\s+/);
        for (const row of rows) {
            const text = row.textContent.toLowerCase();
            row.hidden = !has(row, verdict) || !words.every((word) => text.includes(word));
        }
        press(choice, verdict);
        find(filter, "output", HTMLElement).textContent = `${linksOf(overview).length} shown`;
    }
    for (const [value, title] of Object.entries(FILTERS)) {
        const count = make("small", {}, String(rows.filter((row) => has(row, value)).length));
        const onclick = () => {
            verdict = value;
            apply();
        };
        choice.append(make("button", { value, onclick }, title, " ", count));
    }
    search.oninput = apply;
    find(overview, "ol", HTMLElement).before(filter);
    apply();
}

/** @param {HTMLElement} overview */
export function addThumbnails(overview) {
    for (const link of linksOf(overview)) {
        const still = document.querySelector(`${link.hash} .still`);
        if (still) {
            link.append(Object.assign(still.cloneNode(), { className: "", alt: "" }));
        }
    }
}

/**
 * Links to the checks before and after the open one, among those that the filter leaves.
 * @param {HTMLElement} overview
 */
export function showSteps(overview) {
    const steps = find(document, "#steps", HTMLElement);
    const links = linksOf(overview);
    const at = links.findIndex(({ hash }) => hash === location.hash);
    /** @type {(link: HTMLAnchorElement | undefined, title: string) => HTMLElement} */
    const step = (link, title) => make("a", link ? { href: link.hash } : {}, title);
    steps.replaceChildren(find(steps, "a", HTMLElement));
    if (at >= 0) {
        const place = make("span", {}, `${at + 1} of ${links.length}`);
        steps.append(step(links[at - 1], "Previous"), place, step(links[at + 1], "Next"));
    }
}
