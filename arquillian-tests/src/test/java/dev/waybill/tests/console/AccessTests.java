package dev.waybill.tests.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The console for people with a keyboard alone, a screen reader, poor sight or a small screen. */
abstract class AccessTests extends OnTheConsole {
    private static final String PAGE = "main, dialog";

    private final List<String> faults = new ArrayList<>();

    @Test
    void everyPagePassesAxeInBothThemesAndFitsANarrowScreen() {
        try (Console stranger = newTab("")) {
            assertThat(stranger.field("User name")).isVisible();
            inspect(stranger, "sign-in");
        }
        for (String address : List.of(
                "",
                "queues",
                "new-queue",
                "queues/invoices",
                "queues/invoices/messages",
                "queues/invoices/settings",
                "queues/invoices/permissions",
                "queues/news/subscribers",
                "search?q=INV-7001",
                "triggers",
                "triggers/rush",
                "transactions",
                "doors",
                "users",
                "users/admin",
                "permissions",
                "keys",
                "keys/store",
                "keys/quarantine",
                "audit")) {
            console.open(address);
            assertThat(console.button("Try again")).hasCount(0);
            inspect(console, address);
        }
        inspectAfter("queues/no-such-queue", "Try again", "Not found");
        inspectAfter("queues/news/send", "Add a property", "Remove");
        inspectAfter("dead-letters", "Show the exception", "Open this message");
        inspectAfter(warehouse.firstMessage(Warehouse.DEAD_LETTERS), "Show the body", "Download");
        inspectAfter("queues/invoices/messages", "Purge all…", "to confirm");
        console.press("Escape");
        assertThat(faults).isEmpty();
    }

    @Test
    void theScanSeesAFault() {
        console.open("");
        // Outside the page's own element, where a refresh would remove it.
        console.page.evaluate("document.body.append(document.createElement('button'))");
        assertThat(console.accessibilityFaults("html"))
                .singleElement()
                .asString()
                .startsWith("button-name");
        console.page.evaluate("document.querySelector('body > button').remove()");
    }

    @Test
    void theKeyboardAloneFindsAQueueSendsToItAndPurgesIt() {
        warehouse.create("typed", Map.of());
        console.open("");
        console.press("/");
        assertThat(console.field("Search")).isFocused();
        console.type("typed\n");
        assertThat(console.main().locator("h1")).hasText("Results for “typed”");
        assertThat(console.main().locator("h1")).isFocused();

        follow(console.link("typed"));
        follow(console.link("Send"));
        tabTo(console.field("Text"));
        console.type("by keyboard");
        follow(console.button("Send to typed"));
        assertThat(console.main()).containsText("Sent as");

        for (int i = 0; i < 60 && !isFocused(console.link("Messages (1)")); i++) {
            console.press("Shift+Tab");
        }
        console.press("Enter");
        follow(console.button("Purge all…"));
        assertThat(console.dialog().locator("[name=confirmation]")).isFocused();
        console.press("Escape");
        assertThat(console.button("Purge all…")).isFocused();
        console.press("Enter");
        assertThat(console.dialog().locator("[name=confirmation]")).isFocused();
        console.type("typed\n");
        assertThat(console.main()).containsText("The queue is empty");
        assertThat(console.main().locator("h1")).isFocused();
    }

    @Test
    void theArrowKeysWorkTheTree() {
        console.open("");
        console.field("Filter the tree").focus();
        console.press("Tab", "Home", "ArrowDown");
        assertThat(console.treeItem("invoices")).isFocused();
        console.press("Enter");
        assertThat(console.main().locator("h1")).containsText("invoices");
        console.press("ArrowLeft", "ArrowLeft");
        assertThat(console.treeItem("invoices")).hasCount(0);
        console.press("ArrowRight");
        assertThat(console.treeItem("invoices")).hasAttribute("aria-selected", "true");
    }

    private void inspectAfter(String address, String button, String then) {
        console.open(address);
        console.button(button).first().click();
        assertThat(console.page.locator("body")).containsText(then);
        inspect(console, address);
    }

    private void inspect(Console tab, String name) {
        // The bar and the tree are alike on every page, and take most of a scan's time.
        String part = List.of("sign-in", "", "queues/invoices").contains(name) ? "html" : PAGE;
        tab.inspect(part).forEach(fault -> faults.add("#/" + name + ": " + fault));
    }

    private static void follow(Locator control) {
        tabTo(control);
        console.press("Enter");
    }

    private static void tabTo(Locator control) {
        control.waitFor();
        console.awaitPage();
        for (int i = 0; i < 60 && !isFocused(control); i++) {
            console.press("Tab");
        }
        assertThat(control).isFocused();
    }

    private static boolean isFocused(Locator control) {
        return (Boolean) control.evaluate("node => node === document.activeElement");
    }
}
