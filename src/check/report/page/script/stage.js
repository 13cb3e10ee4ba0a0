// The canvas: where the frame lies on it, and drawing it there. Lengths are in CSS pixels.
import { contextOf } from "./dom.js";
import { drawMarker } from "./inspector.js";

/** @import { Box, Picture } from "./pictures.js" */
/**
 * @typedef {object} Showing
 * @property {Picture} picture
 * @property {{picture: Picture, from: number}} [wipe] what shows to the right of a line
 * @property {{name: string, box: Box}[]} places
 * @property {{x: number, y: number}} held
 */

const MOST_ZOOM = 96;
const GRID_FROM_ZOOM = 16;
const LEAST_MARKER = 13;
/** Around a fitted frame, so that a marker on its edge shows. */
const BORDER = 10;

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export class Stage {
    zoom = 1;
    /** Where the frame's corner is. */
    left = 0;
    top = 0;
    /** The whole frame stays in view as the window changes. */
    isFitted = true;

    /**
     * @param {HTMLCanvasElement} canvas
     * @param {{width: number, height: number}} frame
     * @param {() => void} onMove
     */
    constructor(canvas, { width, height }, onMove) {
        this.canvas = canvas;
        this.frame = { x: 0, y: 0, width, height };
        this.onMove = onMove;
    }

    /** @param {Box} box */
    #zoomThatFits({ width, height }) {
        const { clientWidth, clientHeight } = this.canvas;
        return Math.min((clientWidth - 2 * BORDER) / width, (clientHeight - 2 * BORDER) / height);
    }

    /**
     * Puts a point of the frame at a point of the canvas, but keeps the frame in sight.
     * @param {{x: number, y: number}} point
     * @param {number} zoom
     */
    #place(point, zoom, x = this.canvas.clientWidth / 2, y = this.canvas.clientHeight / 2) {
        const least = Math.min(this.#zoomThatFits(this.frame), 1 / devicePixelRatio);
        this.zoom = clamp(zoom, least, Math.max(MOST_ZOOM, least));
        const [middleX, middleY] = [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2];
        this.left = clamp(x - point.x * this.zoom, middleX - this.frame.width * this.zoom, middleX);
        this.top = clamp(y - point.y * this.zoom, middleY - this.frame.height * this.zoom, middleY);
        this.isFitted = false;
        this.onMove();
    }

    /** @type {(x: number, y: number) => {x: number, y: number}} */
    toFrame = (x, y) => ({ x: (x - this.left) / this.zoom, y: (y - this.top) / this.zoom });

    /** @param {Box} box */
    show(box, share = 0.85) {
        const centre = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
        this.#place(centre, share * this.#zoomThatFits(box));
    }

    fit() {
        this.show(this.frame, 1);
        this.isFitted = true;
    }

    /**
     * Moves what is under one point of the canvas to another, and zooms about it.
     * @param {{x: number, y: number}} from
     * @param {{x: number, y: number}} to
     */
    drag(from, to, factor = 1) {
        this.#place(this.toFrame(from.x, from.y), this.zoom * factor, to.x, to.y);
    }

    /**
     * Zooms about a pixel, and brings it to the middle if it is out of sight.
     * @param {{x: number, y: number}} pixel
     */
    reveal(pixel, zoom = this.zoom) {
        const centre = { x: pixel.x + 0.5, y: pixel.y + 0.5 };
        const [x, y] = [this.left + centre.x * this.zoom, this.top + centre.y * this.zoom];
        if (x < 0 || y < 0 || x > this.canvas.clientWidth || y > this.canvas.clientHeight) {
            this.#place(centre, zoom);
        } else if (zoom !== this.zoom) {
            this.#place(centre, zoom, x, y);
        }
    }

    /** @returns {Box} the pixels that are in sight */
    inView() {
        const from = this.toFrame(0, 0);
        const to = this.toFrame(this.canvas.clientWidth, this.canvas.clientHeight);
        const [x, y] = [Math.max(Math.floor(from.x), 0), Math.max(Math.floor(from.y), 0)];
        const width = Math.min(Math.ceil(to.x), this.frame.width) - x;
        return { x, y, width, height: Math.min(Math.ceil(to.y), this.frame.height) - y };
    }

    /** @param {Showing} showing */
    draw({ picture, wipe, places, held }) {
        const { canvas } = this;
        const context = contextOf(canvas);
        // Setting the size also clears it.
        canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
        canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
        context.scale(devicePixelRatio, devicePixelRatio);
        this.#drawPicture(context, picture);
        if (wipe) {
            context.save();
            context.rect(wipe.from, 0, canvas.clientWidth, canvas.clientHeight);
            context.clip();
            this.#drawPicture(context, wipe.picture);
            context.restore();
            context.fillStyle = "#000";
            context.fillRect(wipe.from - 2, 0, 4, canvas.clientHeight);
            context.fillStyle = "#fff";
            context.fillRect(wipe.from - 1, 0, 2, canvas.clientHeight);
        }
        if (this.zoom >= GRID_FROM_ZOOM) {
            this.#drawGrid(context);
        }
        for (const { name, box } of places) {
            this.#drawPlace(context, name, box);
        }
        const { x, y } = this.#toCanvas({ x: held.x + 0.5, y: held.y + 0.5, width: 0, height: 0 });
        drawMarker(context, x, y, Math.max(this.zoom, LEAST_MARKER), 1.5);
    }

    /** @param {Box} box */
    #toCanvas({ x, y, width, height }) {
        const { left, top, zoom } = this;
        return {
            x: left + x * zoom,
            y: top + y * zoom,
            width: width * zoom,
            height: height * zoom,
        };
    }

    /**
     * @param {CanvasRenderingContext2D} context
     * @param {Picture} picture
     */
    #drawPicture(context, picture) {
        const { canvas, step, smooth } = picture(this.zoom * devicePixelRatio);
        const size = step * this.zoom;
        context.imageSmoothingEnabled = smooth;
        context.drawImage(canvas, this.left, this.top, canvas.width * size, canvas.height * size);
    }

    /** @param {CanvasRenderingContext2D} context */
    #drawGrid(context) {
        const { x, y, width, height } = this.#toCanvas(this.inView());
        context.fillStyle = "#80808050";
        for (let along = 0; along < width; along += this.zoom) {
            context.fillRect(Math.round(x + along), y, 1, height);
        }
        for (let along = 0; along < height; along += this.zoom) {
            context.fillRect(x, Math.round(y + along), width, 1);
        }
    }

    /**
     * @param {CanvasRenderingContext2D} context
     * @param {string} name
     * @param {Box} box
     */
    #drawPlace(context, name, box) {
        const { x, y, width, height } = this.#toCanvas(box);
        const [left, top] = [Math.floor(x) - 1.5, Math.floor(y) - 1.5];
        context.lineWidth = 1;
        for (const [color, dashes] of /** @type {const} */ ([
            ["#000", []],
            ["#fff", [5, 4]],
        ])) {
            context.strokeStyle = color;
            context.setLineDash(dashes);
            context.strokeRect(left, top, Math.ceil(width) + 3, Math.ceil(height) + 3);
        }
        context.setLineDash([]);
        context.font = "12px system-ui, sans-serif";
        context.fillStyle = "#000b";
        context.fillRect(left, top - 18, context.measureText(name).width + 10, 17);
        context.fillStyle = "#fff";
        context.fillText(name, left + 5, top - 5);
    }
}
