import { hasToken, setToken } from "../net/client.js";
import { el } from "../ui/dom.js";
import { field, notice } from "../ui/widgets.js";

/** Forgets the token that was refused, if there was one. @param {() => void} done */
export function signInPage(done) {
    const refused = hasToken();
    setToken("");
    // It has no name, so that no form could ever put it in a URL.
    const token = el("input", { type: "password", required: true, pattern: "\\s*[!-~]+\\s*", autocomplete: "off" });
    /** @param {Event} event */
    function submit(event) {
        event.preventDefault();
        setToken(token.value.trim());
        done();
    }
    return el(
        "form",
        { class: "card sign-in", submit },
        el("h1", {}, "Sign in"),
        el("p", {}, "This daemon needs its token. With the read-only token you can look, but change nothing."),
        field("Token", token, "It is kept until you close this tab."),
        refused && notice("bad", "The daemon did not accept that token."),
        el("button", { type: "submit", class: "primary" }, "Sign in"),
    );
}
