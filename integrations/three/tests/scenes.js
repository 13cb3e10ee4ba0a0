/** Small scenes, each with several of the things that three.js's users do. They run in the page. */

import * as THREE from "three";
import { capture } from "tidemark-three";

const [WIDTH, HEIGHT] = [160, 90];

const PLAIN_VERTEX = `varying vec2 at;
void main() {
    at = uv;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}`;

/** `color` is an expression of `at`. */
function painted(color, more = {}, declarations = "") {
    const fragmentShader = `varying vec2 at; ${declarations}\nvoid main() { gl_FragColor = ${color}; }`;
    return new THREE.ShaderMaterial({ vertexShader: PLAIN_VERTEX, fragmentShader, ...more });
}

/** Lays cards out in rows of five. */
function addCards(scene, materials) {
    return materials.map((material, i) => {
        const card = new THREE.Mesh(new THREE.PlaneGeometry(1.3, 1.5), material);
        card.position.set(1.45 * (i % 5) - 2.9, i < 5 ? 0.9 : -0.9, 0);
        card.rotation.set(0.1, 0.3, 0.05);
        card.name = `card ${i}`;
        scene.add(card);
        return card;
    });
}

function bytesOf(texels) {
    return Uint8Array.from({ length: 4 * texels }, (_, i) => (i * i * 7 + i * 61) % 256);
}

function picture(hue = 0) {
    const context = new OffscreenCanvas(64, 64).getContext("2d");
    for (let i = 0; i < 16; i++) {
        context.fillStyle = `hsl(${hue + 23 * i} 70% ${20 + 4 * i}%)`;
        context.fillRect(16 * (i % 4), 16 * (i >> 2), 16, 16);
    }
    return context.canvas;
}

const SCENES = {
    textures({ scene }) {
        const showing = (map, settings = {}, type = "sampler2D", place = "3.0 * at - 1.0") => {
            Object.assign(map, settings).needsUpdate = true;
            const color = `vec4(texture(map, ${place})) / ${type[0] === "u" ? "255.0" : "1.0"}`;
            return painted(color, { uniforms: { map: { value: map } } }, `uniform ${type} map;`);
        };
        const repeated = { wrapS: THREE.RepeatWrapping, wrapT: THREE.RepeatWrapping };
        const mirrored = {
            wrapS: THREE.MirroredRepeatWrapping,
            wrapT: THREE.MirroredRepeatWrapping,
        };
        const linear = { minFilter: THREE.LinearFilter, magFilter: THREE.LinearFilter };
        const floats = Float32Array.from(bytesOf(16), (byte) => byte / 200 - 0.1);
        const faces = [0, 1, 2, 3, 4, 5].map((face) => picture(60 * face));
        addCards(scene, [
            showing(new THREE.CanvasTexture(picture())),
            showing(new THREE.CanvasTexture(picture()), {
                ...repeated,
                colorSpace: THREE.SRGBColorSpace,
            }),
            showing(new THREE.CanvasTexture(picture()), { ...mirrored, ...linear, flipY: false }),
            showing(new THREE.CanvasTexture(picture()), {
                wrapS: THREE.RepeatWrapping,
                magFilter: THREE.NearestFilter,
            }),
            showing(new THREE.DataTexture(floats, 4, 4, THREE.RGBAFormat, THREE.FloatType)),
            showing(new THREE.DataTexture(bytesOf(4), 4, 4, THREE.RedFormat), linear),
            showing(
                new THREE.DataTexture(bytesOf(16), 4, 4, THREE.RGBAIntegerFormat),
                { internalFormat: "RGBA8UI" },
                "usampler2D",
            ),
            showing(new THREE.Data3DTexture(bytesOf(64), 4, 4, 4), linear, "sampler3D", "at.xyx"),
            showing(
                new THREE.DataArrayTexture(bytesOf(48), 4, 4, 3),
                {},
                "sampler2DArray",
                "vec3(at, 2.4 * at.x)",
            ),
            showing(
                new THREE.CubeTexture(faces),
                { ...linear },
                "samplerCube",
                "vec3(4.0 * at - 2.0, 1)",
            ),
        ]);
    },

    states({ scene }) {
        scene.background = new THREE.CanvasTexture(picture());
        const tint = "vec4(at, gl_FrontFacing ? 0.8 : 0.2, 0.3 + 0.5 * at.x)";
        const premultiplied = { transparent: true, premultipliedAlpha: true };
        const cards = addCards(scene, [
            painted(tint, { transparent: true }),
            painted(tint, { transparent: true, blending: THREE.AdditiveBlending }),
            painted(tint, { ...premultiplied, blending: THREE.AdditiveBlending }),
            painted(tint, { ...premultiplied, blending: THREE.SubtractiveBlending }),
            painted(`${tint} * vec4(0.3, 0.3, 0.3, 1)`, {
                ...premultiplied,
                blending: THREE.MultiplyBlending,
            }),
            painted(tint, { side: THREE.BackSide }),
            painted(tint, { side: THREE.DoubleSide, transparent: true, depthWrite: false }),
            painted(tint),
            painted(tint, { depthTest: false }),
            painted(tint, { colorWrite: false }),
        ]);
        cards[5].rotation.y += Math.PI;
        cards[6].geometry = new THREE.SphereGeometry(0.8, 12, 8);
        cards[7].scale.x = -1.8;
        cards[1].scale.z = 1e-7;
        cards[8].position.z = -1;
        cards[8].renderOrder = 1;
        const shearing = new THREE.Group().add(cards[0].rotateZ(0.6));
        shearing.scale.set(0.8, 1.2, 1);
        const dust = new THREE.Points(new THREE.SphereGeometry(2));
        dust.name = "dust";
        scene.add(shearing, dust);
    },

    attributes({ scene }) {
        const blades = new THREE.InstancedBufferGeometry();
        const blade = new THREE.PlaneGeometry(0.3, 1.2, 1, 3);
        blades.setIndex(blade.index).setAttribute("position", blade.attributes.position);
        blades.setAttribute("shade", new THREE.BufferAttribute(bytesOf(2), 1, true));
        const packed = new THREE.InstancedInterleavedBuffer(
            Float32Array.from(bytesOf(12), (byte) => byte / 64 - 2),
            4,
        );
        blades.setAttribute("offset", new THREE.InterleavedBufferAttribute(packed, 3, 0));
        blades.setAttribute("lean", new THREE.InterleavedBufferAttribute(packed, 1, 3));
        blades.setAttribute(
            "kind",
            new THREE.InstancedBufferAttribute(Int32Array.of(0, 1, 2, 1), 1, false, 3),
        );
        blades.instanceCount = 12;
        const glsl3 = new THREE.ShaderMaterial({
            glslVersion: THREE.GLSL3,
            defines: { KINDS: 3 },
            uniforms: {
                kinds: {
                    value: [0xd08030, 0x30a060, 0x4060e0].map((hex) => ({
                        color: new THREE.Color(hex),
                    })),
                },
            },
            vertexShader: `in vec3 offset; in float lean, shade; in int kind;
                struct Kind { vec3 color; };
                uniform Kind kinds[KINDS];
                out vec3 tint;
                void main() {
                    tint = kinds[kind].color + 0.3 * shade;
                    vec3 moved = position + offset + vec3(0.3 * lean * position.y, 0, 0);
                    gl_Position = projectionMatrix * modelViewMatrix * vec4(moved, 1);
                }`,
            fragmentShader: "in vec3 tint; out vec4 color; void main() { color = vec4(tint, 1); }",
        });
        const raw = new THREE.RawShaderMaterial({
            vertexShader: `uniform mat4 projectionMatrix, modelViewMatrix;
                attribute vec3 position, normal, instanceColor;
                attribute mat4 instanceMatrix;
                varying vec3 tint;
                void main() {
                    tint = instanceColor + 0.1 * normal;
                    gl_Position = projectionMatrix * modelViewMatrix * instanceMatrix * vec4(position, 1.0);
                }`,
            fragmentShader:
                "precision mediump float; varying vec3 tint; void main() { gl_FragColor = vec4(tint, 1.0); }",
        });
        const box = new THREE.BoxGeometry(0.7, 0.7, 0.7);
        box.attributes.normal.array.forEach((value, i, normals) => (normals[i] = 2 * value));
        const boxes = new THREE.InstancedMesh(box, raw, 4);
        for (let i = 0; i < boxes.count; i++) {
            boxes.setMatrixAt(
                i,
                new THREE.Matrix4().makeRotationX(i + 0.4).setPosition(2.8, i - 1.5, 0),
            );
            boxes.setColorAt(i, new THREE.Color().setHSL(i / 4, 0.6, 0.4));
        }
        const sides = [0, 1, 2, 3, 4, 5].map((side) =>
            painted(
                "vec4(at, side, 1)",
                { uniforms: { side: { value: side / 5 } } },
                "uniform float side;",
            ),
        );
        const die = new THREE.Mesh(new THREE.BoxGeometry(), sides);
        die.rotateX(0.5).rotateY(0.6).position.x = -2.8;
        scene.add(new THREE.Mesh(blades, glsl3), boxes, die);
    },

    lights({ scene, renderer }) {
        renderer.toneMapping = THREE.ACESFilmicToneMapping;
        renderer.shadowMap.enabled = true;
        scene.fog = new THREE.Fog(0x8090a0, 3, 12);
        const [key, fill] = [
            new THREE.DirectionalLight(0xffe0c0, 2),
            new THREE.DirectionalLight(0x4060ff),
        ];
        key.position.set(1, 3, 2);
        key.castShadow = true;
        key.shadow.mapSize.set(32, 32);
        fill.position.set(-2, 0, 1);
        const lit = new THREE.ShaderMaterial({
            lights: true,
            fog: true,
            uniforms: THREE.UniformsUtils.merge([THREE.UniformsLib.lights, THREE.UniformsLib.fog]),
            vertexShader: `varying vec3 facing;
                #include <fog_pars_vertex>
                void main() {
                    facing = normalMatrix * normal;
                    #include <begin_vertex>
                    #include <project_vertex>
                    #include <fog_vertex>
                }`,
            fragmentShader: `#include <common>
                #include <lights_pars_begin>
                varying vec3 facing;
                #include <fog_pars_fragment>
                void main() {
                    gl_FragColor = vec4(0, 0, 0, 1);
                    #pragma unroll_loop_start
                    for (int i = 0; i < NUM_DIR_LIGHTS; i++) {
                        gl_FragColor.rgb += directionalLights[i].color * saturate(dot(facing, directionalLights[i].direction));
                    }
                    #pragma unroll_loop_end
                    gl_FragColor.rgb *= 0.75;
                    #include <tonemapping_fragment>
                    #include <colorspace_fragment>
                    #include <fog_fragment>
                }`,
        });
        const ball = new THREE.Mesh(new THREE.SphereGeometry(1.2, 16, 12), lit);
        const slab = new THREE.Mesh(
            new THREE.BoxGeometry(6, 0.4, 3),
            new THREE.MeshLambertMaterial(),
        );
        slab.position.y = -1.2;
        ball.castShadow = slab.receiveShadow = true;
        [ball.name, slab.name] = ["ball", "slab"];
        scene.add(key, fill, ball, slab);
    },

    orthographic(stage) {
        stage.camera = new THREE.OrthographicCamera(-4, 4, 2.25, -2.25, -10, 10);
        stage.camera.position.set(1, 1, 3);
        stage.camera.lookAt(0, 0, 0);
        addCards(stage.scene, [
            painted("vec4(at, isOrthographic, 1)"),
            new THREE.MeshNormalMaterial(),
        ]);
    },

    ground({ scene, camera }) {
        const rings = painted("vec4(0.5 + 0.5 * sin(900.0 * at), 0, 1)");
        const ground = new THREE.Mesh(new THREE.PlaneGeometry(1000, 1000), rings);
        ground.rotateX(-Math.PI / 2).position.y = -1.7;
        camera.rotation.set(-0.5, 0.1, 0);
        scene.add(ground);
    },

    solids({ scene }) {
        const knot = new THREE.TorusKnotGeometry(1, 0.3, 32, 6);
        scene.add(new THREE.Mesh(knot, painted("vec4(at, 0.2, 1)")));
    },

    swaying({ scene, renderer }, reach = "0.20") {
        renderer.shadowMap.enabled = true;
        const material = new THREE.MeshLambertMaterial();
        material.onBeforeCompile = (shader) => {
            shader.vertexShader = shader.vertexShader.replace(
                "#include <begin_vertex>",
                `#include <begin_vertex>\ntransformed.x += ${reach} * sin(3.0 * position.y);`,
            );
        };
        const stalk = new THREE.Mesh(new THREE.CylinderGeometry(0.5, 0.7, 3, 12, 12), material);
        const sun = new THREE.DirectionalLight();
        sun.shadow.mapSize.set(32, 32);
        sun.castShadow = stalk.receiveShadow = true;
        stalk.name = "stalk";
        scene.add(sun, stalk);
    },

    mirror({ scene, renderer }, color = "teal") {
        const target = new THREE.WebGLRenderTarget(4, 4);
        const uniforms = { map: { value: target.texture } };
        const content = Object.assign(new THREE.Scene(), { background: new THREE.Color(color) });
        renderer.setRenderTarget(target);
        renderer.render(content, new THREE.Camera());
        renderer.setRenderTarget(null);
        addCards(scene, [
            painted("at.x * texture(map, at)", { uniforms }, "uniform sampler2D map;"),
        ]);
    },

    otherMirror: (stage) => SCENES.mirror(stage, "gold"),
    swayingMore: (stage) => SCENES.swaying(stage, "0.22"),
    broken: ({ scene }) => addCards(scene, [painted("nothing")]),
    empty() {},
};

function createStage(name, parameters) {
    const renderer = new THREE.WebGLRenderer(parameters);
    renderer.setSize(WIDTH, HEIGHT);
    renderer.setClearColor(0x334455);
    const camera = new THREE.PerspectiveCamera(50, WIDTH / HEIGHT, 0.5, 50).translateZ(4.6);
    const stage = { scene: new THREE.Scene(), camera, renderer };
    SCENES[name](stage);
    return stage;
}

/** Also says whether three.js draws the same after the capture as before it. */
export async function captureScene(name, parameters) {
    const { renderer, scene, camera } = createStage(name, parameters);
    const draw = () => {
        renderer.render(scene, camera);
        return renderer.domElement.toDataURL();
    };
    const before = draw();
    const frame = await capture(renderer, scene, camera);
    return { frame, isUndisturbed: draw() === before };
}

/** The manual's recipe for depth without the package. */
export function packDepth(name, clearColor) {
    const { renderer, scene, camera } = createStage(name);
    const target = new THREE.WebGLRenderTarget(WIDTH, HEIGHT);
    const bytes = new Uint8Array(4 * WIDTH * HEIGHT);
    scene.overrideMaterial = new THREE.MeshDepthMaterial({ depthPacking: THREE.RGBADepthPacking });
    renderer.setClearColor(clearColor, 1);
    renderer.setRenderTarget(target);
    renderer.render(scene, camera);
    renderer.readRenderTargetPixels(target, 0, 0, WIDTH, HEIGHT, bytes);
    return bytes;
}
