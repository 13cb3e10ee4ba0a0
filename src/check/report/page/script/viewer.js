// One check's viewer: which layer and view it shows, which pixel it holds, and its controls.
import { find, findAll, fromTemplate, make, press } from "./dom.js";
import { followGestures } from "./gestures.js";
import { describeResult, loupeOf, readingOf } from "./inspector.js";
import { heatLegend, shadesLegend, toleranceLegend } from "./legend.js";
import { formatCount } from "./numbers.js";
import { drawMap, drawSide, fitShades, usualShades } from "./pictures.js";
import { clamp, Stage } from "./stage.js";

/** @import { Layer } from "./layer.js" */
/** @import { Picture, Shades } from "./pictures.js" */

const VIEWS = ["Reference", "Capture", "Wipe", "Flicker", "Heat map", "Tolerance map"];
const FLICKER_MS = 500;
const WIPE_HANDLE = 32;
const SHIFT_STRIDE = 10;

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, string | undefined>} */
const KEYS = {
    "+": "zoomIn",
    "=": "zoomIn",
    "-": "zoomOut",
    0: "actualSize",
    f: "fit",
    w: "worst",
    n: "next",
};

/** @param {HTMLTemplateElement} template */
function readPlace({ dataset, content }) {
    const [x, y, width, height] = String(dataset.box).split(" ").map(Number);
    const name = content.textContent ?? "";
    return { name, pixels: Number(dataset.pixels), box: { x, y, width, height } };
}

export class Viewer {
    root = fromTemplate("viewer");
    #view = "Heat map";
    #flickered = "Reference";
    #held = { x: 0, y: 0 };
    /** @type {Map<string, Picture>} of the present layer, by view */
    #pictures = new Map();
    #isDue = false;
    #areLoupesDue = true;

    /** @type {Record<string, () => void>} */
    #actions = {
        zoomIn: () => this.stage.reveal(this.#held, this.stage.zoom * 2),
        zoomOut: () => this.stage.reveal(this.#held, this.stage.zoom / 2),
        actualSize: () => this.stage.reveal(this.#held, 1 / devicePixelRatio),
        fit: () => this.stage.fit(),
        worst: () => this.#holdIndex(this.layer.wrong.worst),
        next: () => this.#holdIndex(this.layer.nextWrong(this.#indexOf(this.#held))),
    };

    /**
     * @param {HTMLElement} holder
     * @param {Layer[]} layers
     */
    constructor(holder, layers) {
        this.layers = layers;
        this.layer = layers.find(({ wrong }) => wrong.count > 0) ?? layers[0];
        this.shades = usualShades(this.layer);
        this.places = findAll(holder, ".place", HTMLTemplateElement).map(readPlace);
        this.wipe = find(this.root, ".wipe", HTMLInputElement);
        this.position = findAll(this.root, ".position input", HTMLInputElement);
        const canvas = find(this.root, "canvas", HTMLCanvasElement);
        this.stage = new Stage(canvas, this.layer, () => this.#drawSoon());

        const { width, height } = this.layer;
        this.root.style.setProperty("--aspect", `${width} / ${height}`);
        this.#addChoices();
        this.#listen();
        holder.append(this.root);
        this.stage.fit();
        this.#held = { x: width >> 1, y: height >> 1 };
        this.#showLayer(this.layer);
        this.#actions.worst();
        canvas.focus({ preventScroll: true });

        this.resizes = new ResizeObserver(() =>
            this.stage.isFitted ? this.stage.fit() : this.#drawSoon(),
        );
        this.resizes.observe(canvas);
        this.timer = setInterval(() => {
            if (this.#view === "Flicker") {
                this.#flickered = this.#flickered === "Capture" ? "Reference" : "Capture";
                this.#drawSoon();
            }
        }, FLICKER_MS);
    }

    close() {
        clearInterval(this.timer);
        this.resizes.disconnect();
        this.root.remove();
    }

    /** @param {string} selector */
    #part(selector) {
        return find(this.root, selector, HTMLElement);
    }

    #addChoices() {
        for (const layer of this.layers) {
            const { name, title, wrong } = layer;
            const onclick = () => this.#showLayer(layer);
            const count = make("small", {}, `${formatCount(wrong.count)} wrong`);
            this.#part(".layers").append(
                make("button", { value: name, onclick }, title, " ", count),
            );
        }
        for (const [index, value] of VIEWS.entries()) {
            const onclick = () => this.#showView(value);
            const title = `${value} (${index + 1})`;
            this.#part(".views").append(make("button", { value, title, onclick }, value));
        }
        for (const { name, pixels, box } of this.places) {
            const count = make("small", {}, `${formatCount(pixels)} wrong`);
            const onclick = () => this.stage.show(box);
            this.#part(".places").append(make("button", { onclick }, `Zoom to ${name} `, count));
        }
    }

    #listen() {
        for (const button of findAll(this.root, "[data-action]", HTMLElement)) {
            button.onclick = this.#actions[String(button.dataset.action)];
        }
        const [x, y] = this.position;
        x.onchange = y.onchange = () => this.#hold({ x: Number(x.value), y: Number(y.value) });
        this.wipe.oninput = () => this.#drawSoon();
        this.root.onkeydown = (event) => {
            const isOurs = !(event.ctrlKey || event.metaKey || event.altKey);
            if (isOurs && !(event.target instanceof HTMLInputElement) && this.#obey(event)) {
                event.preventDefault();
            }
        };
        followGestures(
            this.stage,
            (pixel) => this.#hold(pixel),
            (pixel) => {
                const result = pixel && describeResult(this.layer, this.#indexOf(pixel));
                this.#part(".hover").textContent = result
                    ? `(${pixel.x}, ${pixel.y}) ${result.heading}`
                    : "";
            },
        );
    }

    /**
     * @param {KeyboardEvent} event
     * @returns {boolean} whether the key has a meaning
     */
    #obey({ key, shiftKey }) {
        const [arrow, action, view] = [
            ARROWS[key],
            KEYS[key.toLowerCase()],
            VIEWS[Number(key) - 1],
        ];
        if (arrow) {
            const stride = shiftKey ? SHIFT_STRIDE : 1;
            const { x, y } = this.#held;
            this.#hold({ x: x + stride * arrow[0], y: y + stride * arrow[1] });
        } else if (action) {
            this.#actions[action]();
        } else if (view) {
            this.#showView(view);
        }
        return Boolean(arrow ?? action ?? view);
    }

    /** @param {{x: number, y: number}} pixel */
    #indexOf({ x, y }) {
        return y * this.layer.width + x;
    }

    /** @param {number} index negative for none */
    #holdIndex(index) {
        if (index >= 0) {
            this.#hold({ x: index % this.layer.width, y: Math.floor(index / this.layer.width) });
        }
    }

    /** @param {{x: number, y: number}} pixel */
    #hold(pixel) {
        const x = clamp(Math.floor(pixel.x), 0, this.layer.width - 1);
        const y = clamp(Math.floor(pixel.y), 0, this.layer.height - 1);
        this.#held = { x, y };
        this.stage.reveal(this.#held);
        this.position[0].value = String(x);
        this.position[1].value = String(y);
        const layers = [this.layer, ...this.layers.filter((layer) => layer !== this.layer)];
        const index = this.#indexOf(this.#held);
        this.#part(".readings").replaceChildren(...layers.map((layer) => readingOf(layer, index)));
        this.#areLoupesDue = true;
        this.#drawSoon();
    }

    /** @param {Layer} layer */
    #showLayer(layer) {
        this.layer = layer;
        this.shades = usualShades(layer);
        this.#pictures.clear();
        press(this.#part(".layers"), layer.name);
        this.#part("[value='Tolerance map']").hidden = !layer.hasTolerance;
        for (const button of findAll(this.root, ".position button", HTMLButtonElement)) {
            button.disabled = layer.wrong.count === 0;
        }
        this.#showView(this.#view);
        this.#hold(this.#held);
    }

    /** @param {string} wanted */
    #showView(wanted) {
        const view = wanted === "Tolerance map" && !this.layer.hasTolerance ? "Heat map" : wanted;
        this.#view = view;
        this.root.dataset.view = view;
        press(this.#part(".views"), view);
        this.#showLegend();
        this.#drawSoon();
    }

    #showLegend() {
        const { layer } = this;
        /** @param {Shades} shades */
        const set = (shades) => {
            this.shades = shades;
            this.#pictures.delete("Reference");
            this.#pictures.delete("Capture");
            this.#areLoupesDue = true;
            this.#drawSoon();
        };
        const fit = () => fitShades(layer, this.stage.inView());
        const rows =
            this.#view === "Heat map"
                ? heatLegend(layer)
                : this.#view === "Tolerance map"
                  ? toleranceLegend(layer)
                  : shadesLegend(layer, this.shades, { set, fit, usual: () => usualShades(layer) });
        this.#part(".legend").replaceChildren(...rows);
    }

    /** @param {string} view one that has a picture of its own */
    #picture(view) {
        const { layer } = this;
        const picture =
            this.#pictures.get(view) ??
            (view.endsWith("map")
                ? drawMap(layer, view === "Heat map" ? layer.results : layer.widenedBy)
                : drawSide(layer, view === "Capture" ? "capture" : "reference", this.shades));
        this.#pictures.set(view, picture);
        return picture;
    }

    #drawSoon() {
        if (!this.#isDue) {
            this.#isDue = true;
            requestAnimationFrame(() => {
                this.#isDue = false;
                if (this.stage.zoom > 0 && this.root.isConnected) {
                    this.#draw();
                }
            });
        }
    }

    #draw() {
        const view = this.#view;
        const shown = { Wipe: "Reference", Flicker: this.#flickered }[view] ?? view;
        const travel = this.stage.canvas.clientWidth - WIPE_HANDLE;
        const from = Math.round(WIPE_HANDLE / 2 + this.wipe.valueAsNumber * travel);
        this.stage.draw({
            picture: this.#picture(shown),
            wipe: view === "Wipe" ? { picture: this.#picture("Capture"), from } : undefined,
            places: this.places,
            held: this.#held,
        });
        this.#part(".caption.left").textContent = shown;
        this.#part(".zoom").textContent =
            `${Math.round(100 * this.stage.zoom * devicePixelRatio)}%`;
        if (this.#areLoupesDue) {
            this.#areLoupesDue = false;
            this.#part(".loupes").replaceChildren(
                ...["Reference", "Capture", "Heat map"].map((title) =>
                    loupeOf(title, this.#picture(title), this.#held),
                ),
            );
        }
    }
}
