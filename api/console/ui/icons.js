const SVG = "http://www.w3.org/2000/svg";
const RING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z";

/** Strokes in a square of 24. */
const PATHS = {
    alert: "M12 3 2 20h20zM12 10v4M12 17v.1",
    block: "M4 4h16v16H4zM4 12l8-8M4 20 20 4M12 20l8-8",
    check: "M4 12.5 9.5 18 20 6.5",
    clear: "M9 20h11M9 20l-5-5L14 5l7 7-8 8M9 10l7 7",
    close: "M6 6l12 12M18 6 6 18",
    copy: "M9 9h11v11H9zM5 15H4V4h11v1",
    driving: "M5 4l15 8-15 8 4-8z",
    edit: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
    eye: "M2 12s4-7 10-7 10 7 10 7-4 7-10 7S2 12 2 12zM12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6z",
    fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
    goal: "M12 3l9 9-9 9-9-9z",
    graph: "M3 16h5v5H3zM16 16h5v5h-5zM9.5 3h5v5h-5zM8 18.5h8M6 16l4.5-8M18 16l-4.5-8",
    grid: "M4 4h16v16H4zM4 9.3h16M4 14.7h16M9.3 4v16M14.7 4v16",
    idle: RING,
    layers: "M12 3l10 6-10 6L2 9zM2 15l10 6 10-6",
    minus: "M5 12h14",
    plus: "M5 12h14M12 5v14",
    select: "M5 3l14 8-6.5 2L10 20z",
    theme: `${RING}M12 3v18M12 8h7M12 12h9M12 16h7`,
    trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
    upload: "M12 16V4M7 9l5-5 5 5M4 16v4h16v-4",
    vehicle: `${RING}M8 12h8M12 8v8`,
    waiting: "M8 5v14M16 5v14",
    zone: "M4 8V4h4M11 4h2M16 4h4v4M20 11v2M20 16v4h-4M13 20h-2M8 20H4v-4M4 13v-2",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
    const svg = document.createElementNS(SVG, "svg");
    svg.setAttribute("viewBox", "0 0 24 24");
    svg.setAttribute("aria-hidden", "true");
    svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
    return svg;
}
