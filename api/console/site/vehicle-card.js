/** The chosen vehicle, and what can be done with it. */
/** @import {Site} from "../model/site.js" */
/** @import {Vehicle} from "../model/vehicle.js" */
/** @import {Route} from "../net/types.js" */
/** @import {Editor} from "./editor.js" */
/** @import {Viewing} from "./viewing.js" */
import { conditionOf } from "../model/condition.js";
import { placeWords } from "../model/ground.js";
import { button, el, fill, setText } from "../ui/dom.js";
import { counted, duration, lengthWords } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { iconButton } from "../ui/widgets.js";

/** @param {Route} route @param {string} unit */
function factsOf({ position, goal, station, length, eta_s: seconds, released, vehicle = {} }, unit) {
    const body = [
        vehicle.type,
        vehicle.radius && `radius ${lengthWords(vehicle.radius, unit)}`,
        vehicle.loaded && "loaded",
    ];
    return {
        At: placeWords(position),
        Goal: station ?? (goal && placeWords(goal)),
        "To go": length && `${lengthWords(length, unit)}${seconds ? `, ${duration(seconds)}` : ""}`,
        Released: released && counted(Math.max(0, released.length - 1), "step"),
        Body: body.filter(Boolean).join(", "),
    };
}

/** @param {Site} site @param {Viewing} viewing @param {Editor} editor */
export function vehicleCard(site, viewing, editor) {
    const { actions } = editor;
    /** @param {string} label @param {(vehicle: Vehicle) => unknown} act */
    const action = (label, act) =>
        button({ class: "small", click: () => viewing.chosen && act(viewing.chosen) }, label);
    const follow = action("Follow", () => {
        viewing.follows = !viewing.follows;
        viewing.changed.emit();
    });
    const hold = action("Hold", (vehicle) => actions.hold(vehicle, !vehicle.route.hold));
    const edits = [
        action("Set goal", () => editor.pick("goal")),
        action("Park", (vehicle) => actions.park(vehicle)),
        hold,
        action("Remove", (vehicle) => actions.remove(vehicle)),
    ];
    const [name, state, why, facts] = [el("h2"), el("span"), el("p"), el("dl")];
    const header = el(
        "header",
        {},
        name,
        state,
        iconButton("close", "Choose no vehicle", () => viewing.choose("")),
    );
    const element = el(
        "section",
        { class: "chosen", "aria-label": "Chosen vehicle" },
        header,
        why,
        facts,
        el("footer", {}, follow, ...edits),
    );

    /** @type {Route | undefined} */
    let shown;
    function update() {
        const route = viewing.chosen?.route;
        element.hidden = !route;
        follow.setAttribute("aria-pressed", String(viewing.follows));
        for (const edit of edits) edit.hidden = !editor.isOn || (edit === hold && !route?.released);
        if (!route || route === shown) return;
        shown = route;
        const condition = conditionOf(route);
        setText(name, route.session);
        setText(why, condition.why);
        setText(hold, route.hold ? "Let go on" : "Hold");
        state.className = `state ${condition.mood}`;
        fill(state, icon(condition.mood), condition.label);
        const known = Object.entries(factsOf(route, site.ground.unit)).filter(([, fact]) => fact);
        fill(facts, ...known.flatMap(([term, fact]) => [el("dt", {}, term), el("dd", {}, `${fact}`)]));
    }
    return { element, update };
}
