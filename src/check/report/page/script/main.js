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
 * Scrolls each source to its first named line, and quotes the first of all under the headline.
 * @param {Element} check
 */
function showNamedLines(check) {
    for (const list of findAll(check, ".source ol", HTMLElement)) {
        const [line] = findAll(list, "[data-rank]", HTMLElement).sort(
            (a, b) => Number(a.dataset.rank) - Number(b.dataset.rank),
        );
        if (!line) {
            continue;
        }
        list.scrollTop = line.offsetTop - list.clientHeight / 2;
        if (!check.querySelector(".quote")) {
            const number = make("small", {}, `line ${[...list.children].indexOf(line) + 1}`);
            const code = make("code", {}, find(line, "mark", HTMLElement).textContent.trim());
            const onclick = () => line.scrollIntoView({ block: "center" });
            const quote = make("button", { className: "quote", onclick }, number, " ", code);
            find(check, ".lead", HTMLElement).after(quote);
        }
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
    showNamedLines(check);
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
