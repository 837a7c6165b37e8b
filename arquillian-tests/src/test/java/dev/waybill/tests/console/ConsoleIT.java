package dev.waybill.tests.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.waybill.tests.console.Console.having;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.waybill.tests.support.Chromium;
import java.io.IOException;
import javax.transaction.xa.XAException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The console in Chromium, on a real server with real MDBs. */
class ConsoleIT extends OnTheConsole {
    @BeforeAll
    static void start() throws XAException, IOException {
        warehouse = new Warehouse();
        warehouse.openDoors();
        warehouse.leaveInDoubt("ledger", "first");
        warehouse.leaveInDoubt("refunds", "second");
        browser = new Chromium();
        warehouse.start();
        warehouse.fill();
        console = newTab("").signIn("admin", warehouse.server.password("admin"));
    }

    @AfterAll
    static void stop() {
        try {
            warehouse.close();
        } finally {
            browser.close();
        }
    }

    @Test
    void anOperatorSeesAPoisonMessageReadsItsExceptionFixesTheCauseAndReplaysIt() {
        console.open("");
        Locator trouble = having(console.main().locator(".attention > li"), "orders")
                .filter(new Locator.FilterOptions().setHas(console.link("orders")));
        assertThat(trouble).hasCount(0);

        warehouse.send("orders", "{}", "property.article=A-4711");
        warehouse.send("orders", "{}", "");
        assertThat(trouble).containsText("Dead letters");
        trouble.getByText("See dead letters").click();
        console.button("Show the exception").click();
        assertThat(console.main().locator(".example"))
                .containsText("IllegalStateException: No price for the article A-4711");
        assertThat(console.main()).containsText("Attempt 2 failed");

        console.treeItem("prices").click();
        assertThat(console.main().locator("h1")).hasText("prices");
        console.link("Send").click();
        console.field("Text").fill("A-4711");
        console.button("Send to prices").click();
        warehouse.awaitConsumed("prices", 1);

        console.link("Overview").click();
        trouble.getByText("See dead letters").click();
        console.button("Replay 1…").click();
        assertThat(console.dialog()).containsText("This replays 1 message.");
        console.button("Replay 1 message").click();
        assertThat(console.toast()).containsText("Replayed 1 message");
        assertThat(console.main()).containsText("No dead letters");

        warehouse.awaitConsumed("orders", 2);
        console.link("Messages").click();
        assertThat(console.main()).containsText("The queue is empty");
        console.link("Overview").click();
        assertThat(console.main()).containsText("Free disk");
        assertThat(trouble).hasCount(0);
    }

    @Test
    void aStuckQueueSaysWhy() {
        console.open("queues/shipping");
        assertThat(having(console.main().locator(".cause"), "Last ‘not now’"))
                .containsText("the carrier's host is down");

        console.open("queues/news");
        assertThat(having(console.main().locator(".attention > li"), "europe")).containsText("No consumer");

        console.open("queues/invoices");
        assertThat(having(console.main().locator(".cause"), "Held by")).containsText("admin");
        assertThat(having(console.main().locator(".cause"), "Blocked groups")).containsText("customer-12");
        assertThat(console.main().locator(".chart svg").first().getAttribute("aria-label"))
                .startsWith("Depth is 3.");
    }

    @Test
    void eachDoorShowsItsStateAndLastError() {
        console.open("doors");
        Locator rows = console.main().locator("tbody tr");

        assertThat(having(rows, "amqp://127.0.0.1")).containsText("Working");
        assertThat(having(rows, "partner")).containsText("Failing");
        assertThat(having(rows, "partner")).containsText("out shipping -> SHIPPING: AMQ219007: Cannot connect");
        assertThat(having(rows, "warehouse@example.test")).containsText("Failing");
        assertThat(having(rows, "warehouse@example.test")).containsText("Connection refused");
        console.page.screenshot(
                new Page.ScreenshotOptions().setPath(warehouse.server.folder().resolve("doors.png")));
    }

    @Test
    void theServerPrintsTheConsolesAddress() {
        assertThat(warehouse.server.command().output()).contains("Console: " + warehouse.server.address() + "waybill/");
    }

    @Nested
    class Access extends AccessTests {}

    @Nested
    class Safety extends SafetyTests {}

    @Nested
    class Messages extends MessageTests {}

    @Nested
    class Refresh extends RefreshTests {}

    @Nested
    class Network extends NetworkTests {}

    @Nested
    @Tag("slow")
    class LongWork extends LongWorkTests {}

    @Nested
    @Tag("slow")
    class Administration extends AdministrationTests {}
}
