package dev.waybill.tests.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.ColorScheme;
import dev.waybill.tests.support.Chromium;
import dev.waybill.tests.support.Command;
import dev.waybill.tests.support.Server;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** The console in one browser tab. It notes each failed script, breach of the page's policy and request to another origin. */
public final class Console implements AutoCloseable {
    private static final String SCAN = """
            async ([part, runOnly]) => (await axe.run(part, { resultTypes: ['violations'], preload: false, ...(runOnly.length && { runOnly }) })).violations
                .filter(({ impact }) => impact === 'serious' || impact === 'critical')
                .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`))""";

    final Page page;
    /** The address of every request so far. */
    final List<String> requests = new ArrayList<>();

    private final List<String> faults = new ArrayList<>();
    private final String home;

    /** Opens an address, such as {@code queues/orders}, with nobody signed in. */
    Console(Chromium browser, Server server, String address) {
        home = server.address() + "waybill/";
        page = browser.newPage();
        page.setDefaultTimeout((double) Command.PATIENCE.toMillis());
        page.onPageError(faults::add);
        page.onDialog(dialog -> faults.add("A script opened a dialog: " + dialog.message()));
        page.onConsoleMessage(message -> {
            if (message.text().matches("(?s).*(Content Security Policy|Trusted).*")) {
                faults.add(message.text());
            }
        });
        page.onRequest(request -> {
            requests.add(request.url());
            if (!request.url().startsWith(home)) {
                faults.add("A request left the console: " + request.url());
            }
        });
        // The page's timers run as usual, and a test can also move them on.
        page.clock().install();
        page.navigate(home + "#/" + address);
    }

    /** Checks that a server has the console, and that its administrator can use it. */
    public static void assertWorksOn(Server server) {
        try (var browser = new Chromium();
                Console console = new Console(browser, server, "").signIn("admin", server.password("admin"))) {
            assertThat(console.main()).containsText("Free disk");
            console.treeItem(Warehouse.DEAD_LETTERS).click();
            assertThat(console.main()).containsText("Last 15 minutes");
        }
    }

    /** By keyboard. */
    Console signIn(String user, String password) {
        assertThat(page.getByLabel("User name")).isFocused();
        type(user + "\t" + password + "\n");
        awaitPage();
        return this;
    }

    void open(String address) {
        page.evaluate(
                "address => { history.pushState(null, '', address); dispatchEvent(new Event('hashchange')); }",
                "#/" + address);
        awaitPage();
    }

    void awaitPage() {
        page.locator("#page[aria-busy=false]").waitFor();
    }

    /** Brings the next refresh forward, the tree's too. */
    void letTimePass() {
        page.clock().fastForward(15_000);
    }

    /** A tab and a line end stand for their keys. */
    void type(String text) {
        for (String part : text.split("(?=[\t\n])|(?<=[\t\n])", -1)) {
            switch (part) {
                case "\t" -> press("Tab");
                case "\n" -> press("Enter");
                case "" -> {}
                default -> page.keyboard().insertText(part);
            }
        }
    }

    void press(String... keys) {
        List.of(keys).forEach(page.keyboard()::press);
    }

    Locator main() {
        return page.locator("#page");
    }

    Locator dialog() {
        return page.locator("dialog");
    }

    Locator toast() {
        return page.locator("#toasts");
    }

    Locator button(String name) {
        return named(AriaRole.BUTTON, name);
    }

    Locator link(String name) {
        return named(AriaRole.LINK, name);
    }

    Locator field(String label) {
        return page.getByLabel(label, new Page.GetByLabelOptions().setExact(true));
    }

    Locator treeItem(String text) {
        return having(page.getByRole(AriaRole.TREEITEM), text);
    }

    static Locator having(Locator items, String text) {
        return items.filter(new Locator.FilterOptions().setHasText(text));
    }

    /** Types a name where a dialog asks for it, and presses Enter. */
    void confirmWith(String name) {
        dialog().locator("[name=confirmation]").fill(name);
        press("Enter");
    }

    /** What axe finds serious or critical in the part that a CSS selector names, by these rules or else by all. */
    List<String> accessibilityFaults(String part, String... rules) {
        if (!(Boolean) page.evaluate("'axe' in window")) {
            try (InputStream script = Console.class.getResourceAsStream("/axe.min.js")) {
                page.evaluate(new String(script.readAllBytes(), UTF_8) + "\n;0");
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return ((List<?>) page.evaluate(SCAN, List.of(part, List.of(rules))))
                .stream().map(String::valueOf).toList();
    }

    /** What is wrong with that part in either theme, or on a narrow screen. */
    List<String> inspect(String part) {
        List<String> found = new ArrayList<>(accessibilityFaults(part));
        // The themes differ only in colour.
        page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.DARK));
        accessibilityFaults(part, "color-contrast", "link-in-text-block").forEach(fault -> found.add("dark: " + fault));
        page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.LIGHT));
        page.setViewportSize(320, 720);
        String overflows =
                "[...document.querySelectorAll('html, main, dialog')].some(n => n.scrollWidth > n.clientWidth)";
        if ((Boolean) page.evaluate(overflows)) {
            found.add("scrolls sideways at 320 pixels");
        }
        page.setViewportSize(1280, 720);
        return found;
    }

    void assertNoFaults() {
        assertThat(faults).isEmpty();
    }

    @Override
    public void close() {
        page.close();
        assertNoFaults();
    }

    private Locator named(AriaRole role, String name) {
        return page.getByRole(role, new Page.GetByRoleOptions().setName(name).setExact(true));
    }
}
