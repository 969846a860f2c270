/** Works out which part of an upload each file is. The daemon tells the formats apart. */

const IMAGE = /\.(pgm|ppm|pbm|pnm|png|bmp|jpe?g)$/i;
const YAML = /\.ya?ml$/i;
const ROS_YAML_BYTES = 65536;

/** @typedef {{file: File, image: string | undefined}} RosYaml */

/** @param {string} name */
export const stemOf = (name) => name.replace(/\..*$/, "");

/** @param {File} file @returns {Promise<RosYaml[]>} none if it is another kind of file */
async function readRosYaml(file) {
    const text = YAML.test(file.name) ? await file.slice(0, ROS_YAML_BYTES).text() : "";
    const image = /^\W?image:\s*["']?(?:.*[/\\])?([^"'\r\n]+)/m.exec(text)?.[1].trim();
    return /^\W?resolution:/m.test(text) ? [{ file, image }] : [];
}

/** @param {RosYaml} yaml @param {File[]} images @param {boolean} isAlone */
function imageOf({ file, image }, images, isAlone) {
    const found =
        images.find(({ name }) => name === image) ??
        images.find(({ name }) => stemOf(name) === stemOf(file.name)) ??
        (isAlone && images.length === 1 ? images[0] : undefined);
    if (!found) throw new Error(`${file.name} describes a ROS map. Add its image${image ? `, ${image}` : ""}.`);
    return found;
}

/** Throws what is missing, in words. @param {File[]} files @returns {Promise<[string, File][]>} */
export async function partsOf(files) {
    const yamls = (await Promise.all(files.map(readRosYaml))).flat();
    const images = files.filter(({ name }) => IMAGE.test(name));
    if (!yamls.length) {
        if (images.length) throw new Error(`${images[0].name} is an image. Add the YAML file that was saved with it.`);
        if (files.length > 1) throw new Error("Only a ROS map has several files. Upload these one at a time.");
        return [["", files[0]]];
    }
    const isAlone = yamls.length === 1;
    /** @type {Map<string, File>} */
    const parts = new Map();
    for (const yaml of yamls) {
        const mask = isAlone ? undefined : /keepout|speed/.exec(yaml.file.name.toLowerCase())?.[0];
        const prefix = mask ? `${mask}_` : "";
        if (parts.has(`${prefix}yaml`)) {
            throw new Error('These are several maps. A mask needs "keepout" or "speed" in the name of its YAML file.');
        }
        parts.set(`${prefix}yaml`, yaml.file).set(`${prefix}image`, imageOf(yaml, images, isAlone));
    }
    const stray = files.find((file) => ![...parts.values()].includes(file));
    if (stray)
        throw new Error(`${stray.name} belongs to none of these YAML files. Add its own, or start again without it.`);
    return [...parts];
}
