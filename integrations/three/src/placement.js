/**
 * The camera and the transforms, as a scene gives them. Where that cannot give a matrix that
 * three.js used, as with shear or an orthographic camera, the matrix becomes a parameter.
 */

/** @import { Camera, Object3D } from "three" */
/** @import { UniformValue } from "./uniforms.js" */

import { Euler, MathUtils, Matrix3, Matrix4, PerspectiveCamera, Quaternion, Vector3 } from "three";

/** Depth in a scene is in metres of a perspective camera. These keep its steps nearly even. */
const STAND_IN_LENS = { fov_y: 60, near: 1, far: 2 };
const SMALLEST_SCALE = 1e-6;

/**
 * Without the noise of its last digits.
 * @param {number} value
 */
function tidy(value) {
    return Number(value.toFixed(10));
}

/**
 * @param {Camera} camera
 * @param {number} aspect
 */
export function placeCamera(camera, aspect) {
    const [eye, turn] = [new Vector3(), new Quaternion()];
    camera.matrixWorld.decompose(eye, turn, new Vector3());
    const { isPerspectiveCamera, near, far } = /** @type {PerspectiveCamera} */ (camera);
    const fov = MathUtils.radToDeg(
        2 * Math.atan(1 / Math.abs(camera.projectionMatrix.elements[5])),
    );
    const lens = isPerspectiveCamera ? { fov_y: tidy(fov), near, far } : STAND_IN_LENS;
    return {
        keys: {
            position: eye.toArray().map(tidy),
            target: new Vector3(0, 0, -10).applyQuaternion(turn).add(eye).toArray().map(tidy),
            up: new Vector3(0, 1, 0).applyQuaternion(turn).toArray().map(tidy),
            ...lens,
        },
        matrix: new Matrix4().compose(eye, turn, new Vector3(1, 1, 1)).invert(),
        projection: new PerspectiveCamera(lens.fov_y, aspect, lens.near, lens.far).projectionMatrix,
    };
}

/**
 * @param {UniformValue} actual
 * @param {UniformValue | undefined} provided
 */
function isProvided(actual, provided) {
    if (!Array.isArray(actual) || !Array.isArray(provided)) {
        return actual === provided;
    }
    return provided
        .map(Number)
        .every((value, i) => Math.abs(Number(actual[i]) - value) <= 1e-6 * (1 + Math.abs(value)));
}

/**
 * Gives the object's transform, and the uniforms that do not follow from it and the camera.
 * @param {Object3D} object
 * @param {ReturnType<typeof placeCamera>} view
 * @param {Record<string, UniformValue>} uniforms
 */
export function placeObject(object, view, uniforms) {
    const [position, turn, scale] = [new Vector3(), new Quaternion(), new Vector3(1, 1, 1)];
    const shortestAxis = Math.min(...new Vector3().setFromMatrixScale(object.matrixWorld));
    if (shortestAxis >= SMALLEST_SCALE && object.matrixWorld.determinant() !== 0) {
        object.matrixWorld.decompose(position, turn, scale);
    }
    const angles = new Euler().setFromQuaternion(turn.normalize(), "YXZ");
    const model = new Matrix4().compose(position, turn.setFromEuler(angles), scale);
    const modelView = view.matrix.clone().multiply(model);
    /** @type {Record<string, UniformValue | undefined>} */
    const provided = {
        modelMatrix: model.elements,
        viewMatrix: view.matrix.elements,
        modelViewMatrix: modelView.elements,
        normalMatrix: new Matrix3().getNormalMatrix(modelView).elements,
        projectionMatrix: view.projection.elements,
        cameraPosition: view.keys.position,
        isOrthographic: false,
    };
    return {
        transform: {
            position: position.toArray().map(tidy),
            rotation: [angles.x, angles.y, angles.z].map(MathUtils.radToDeg).map(tidy),
            scale: scale.toArray().map(tidy),
        },
        isMirrored: model.determinant() < 0,
        params: Object.fromEntries(
            Object.entries(uniforms).filter(([name, value]) => !isProvided(value, provided[name])),
        ),
    };
}
