// The mouse and fingers on the stage: a click or tap picks, a drag pans, and a wheel or pinch zooms.

/** @import { Stage } from "./stage.js" */
/** @typedef {{x: number, y: number}} Point */

/** A press that moves less than this is a click. */
const CLICK_REACH = 5;
const WHEEL_PIXELS_TO_DOUBLE = 200;
const PIXELS_IN_WHEEL_LINE = 33;

/** @type {(a: Point, b: Point) => number} */
const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
/** @type {(a: Point, b: Point) => Point} */
const between = (a, b) => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });

/**
 * @param {Stage} stage
 * @param {(pixel: Point) => void} onPick
 * @param {(pixel?: Point) => void} onHover
 */
export function followGestures(stage, onPick, onHover) {
    const { canvas, frame } = stage;
    /** @type {Map<number, Point>} */
    const pressed = new Map();
    let hasMoved = false;

    /** @param {MouseEvent} event */
    function pointOf({ clientX, clientY }) {
        const { left, top } = canvas.getBoundingClientRect();
        return { x: clientX - left, y: clientY - top };
    }
    /** @param {Point} point */
    function pixelUnder(point) {
        const { x, y } = stage.toFrame(point.x, point.y);
        const isInside = x >= 0 && y >= 0 && x < frame.width && y < frame.height;
        return isInside ? { x: Math.floor(x), y: Math.floor(y) } : undefined;
    }

    canvas.onpointerdown = (event) => {
        if (event.button === 0) {
            canvas.setPointerCapture(event.pointerId);
            hasMoved = pressed.size > 0;
            pressed.set(event.pointerId, pointOf(event));
        }
    };
    canvas.onpointermove = (event) => {
        const [from, to] = [pressed.get(event.pointerId), pointOf(event)];
        if (!from) {
            onHover(pixelUnder(to));
        } else if ((hasMoved ||= apart(from, to) >= CLICK_REACH)) {
            pressed.delete(event.pointerId);
            const [other] = pressed.values();
            pressed.set(event.pointerId, to);
            if (other) {
                const factor = Math.max(apart(to, other), 1) / Math.max(apart(from, other), 1);
                stage.drag(between(from, other), between(to, other), factor);
            } else {
                stage.drag(from, to);
            }
        }
    };
    canvas.onpointerup = (event) => {
        const pixel = pixelUnder(pointOf(event));
        if (pressed.delete(event.pointerId) && !hasMoved && pixel) {
            onPick(pixel);
        }
    };
    canvas.onpointercancel = (event) => pressed.delete(event.pointerId);
    canvas.onpointerleave = () => onHover();
    canvas.onwheel = (event) => {
        event.preventDefault();
        const turn = event.deltaY * (event.deltaMode === 0 ? 1 : PIXELS_IN_WHEEL_LINE);
        stage.drag(pointOf(event), pointOf(event), 2 ** (-turn / WHEEL_PIXELS_TO_DOUBLE));
    };
}
