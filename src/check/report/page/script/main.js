// Gives the open check a viewer. Only that one is unpacked, so a long suite opens at once.
import { find, findAll, make } from "./dom.js";
import { Layer } from "./layer.js";
import { addFilter, addThumbnails, showSteps } from "./overview.js";
import { Viewer } from "./viewer.js";

const suiteOverview = document.getElementById("overview");
/** @type {Viewer | undefined} */
let openViewer;
let openings = 0;

/**
 * Scrolls a source to its first named line, and quotes that under the headline if it is the one that
 * the headline speaks of.
 * @param {HTMLElement} source
 * @param {HTMLElement} lead
 */
function showNamedLine(source, lead) {
    const list = find(source, "ol", HTMLElement);
    const [line] = findAll(list, "[data-rank]", HTMLElement).sort(
        (a, b) => Number(a.dataset.rank) - Number(b.dataset.rank),
    );
    if (!line) {
        return;
    }
    list.scrollTop = line.offsetTop - list.clientHeight / 2;
    const file = find(source, "figcaption", HTMLElement).textContent.split("/").at(-1);
    const place = `${file}:${[...list.children].indexOf(line) + 1}`;
    if (lead.textContent.includes(place) && !lead.nextElementSibling?.matches(".quote")) {
        const code = make("code", {}, find(line, "mark", HTMLElement).textContent.trim());
        const onclick = () => line.scrollIntoView({ block: "center" });
        lead.after(
            make("button", { className: "quote", onclick }, make("small", {}, place), " ", code),
        );
    }
}

async function openCheck() {
    const opening = ++openings;
    openViewer?.close();
    openViewer = undefined;
    if (suiteOverview) {
        showSteps(suiteOverview);
    }
    const check = suiteOverview
        ? document.getElementById(location.hash.slice(1))?.closest(".check")
        : document.querySelector(".check");
    if (!check) {
        return;
    }
    for (const source of findAll(check, ".source", HTMLElement)) {
        showNamedLine(source, find(check, ".lead", HTMLElement));
    }
    const layers = await Promise.all(
        findAll(check, ".layer", HTMLTemplateElement).map(Layer.unpack),
    );
    if (layers.length > 0 && opening === openings) {
        openViewer = new Viewer(find(check, ".pictures", HTMLElement), layers);
    }
}

if (suiteOverview) {
    addFilter(suiteOverview);
    addThumbnails(suiteOverview);
    addEventListener("hashchange", openCheck);
}
openCheck();
