package dev.waybill.tests.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.waybill.tests.console.Console.having;
import static dev.waybill.tests.console.Warehouse.API;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Locator;
import dev.waybill.api.admin.Right;
import dev.waybill.tests.support.Client;
import jakarta.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each editor changes what it says, as the API then shows. */
abstract class AdministrationTests extends OnTheConsole {
    @Test
    void createsAQueueButNeverReplacesOne() {
        console.open("new-queue");
        console.field("Name").fill("invoices");
        console.button("Create").click();
        assertThat(console.main()).containsText("already");
        assertThat(warehouse.settings("invoices").getString("label")).isEqualTo("For the ledger");

        console.field("Name").fill(" jms/new ");
        console.field("Quota").fill("2 mb");
        console.button("Create").click();
        assertThat(console.main().locator("h1")).hasText("jms/new");
        assertThat(warehouse.settings("jms/new").getInt("maxBytes")).isEqualTo(2 << 20);

        console.button("Pause…").click();
        console.button("Pause").click();
        assertThat(console.main().locator("h1")).containsText("Receiving paused");
        assertThat(warehouse.settings("jms/new").getBoolean("receiveEnabled")).isFalse();
        console.button("Resume").click();
        assertThat(console.main().locator("h1")).hasText("jms/new");
    }

    @Test
    void savingSettingsUndoesNobodyElsesChange() {
        warehouse.create("tuned", Map.of("maxBytes", 5000));
        console.open("queues/tuned/settings");
        console.field("First retry delay").fill("5 S");
        console.field("Quota").fill("unlimited");
        console.field("Journal").check();
        warehouse
                .admin
                .send("PATCH", Warehouse.path("tuned", ""), "{\"maxAttempts\":3}")
                .expect(200);
        console.button("Save the settings").click();
        assertThat(console.main()).containsText("Somebody else changed this first");

        console.button("Refresh now").click();
        assertThat(console.field("Attempts")).hasValue("3");
        console.button("Save the settings").click();
        assertThat(console.toast()).containsText("Saved 3 settings");
        JsonObject saved = warehouse.settings("tuned");
        assertThat(saved.getInt("firstRetryDelayMillis")).isEqualTo(5000);
        assertThat(saved.getInt("maxAttempts")).isEqualTo(3);
        assertThat(saved.isNull("maxBytes")).isTrue();
        assertThat(saved.getBoolean("journal")).isTrue();
    }

    @Test
    void addsAUserWithARightAndAToken() {
        warehouse.create("guarded", Map.of());
        console.open("users");
        console.button("Add a user…").click();
        console.type("omar\tnight\t" + Warehouse.PASSWORD + "\t" + Warehouse.PASSWORD + "\n");
        console.link("omar").click();
        console.button("Create a token…").click();
        console.type("script\n");
        Client omar = Client.withToken(
                warehouse.server.address(), console.main().locator(".secret").textContent());
        omar.get(Warehouse.path("guarded", "/status")).expect(403);

        console.open("queues/guarded/permissions");
        console.field("Add a principal").fill("group:night");
        console.press("Enter");
        console.field("browse for group:night").selectOption("allow");
        console.button("Save the permissions").click();
        assertThat(console.toast()).containsText("Saved the permissions");
        omar.get(Warehouse.path("guarded", "/status")).expect(200);
        console.field("Principal").fill("omar");
        console.press("Enter");
        assertThat(console.main()).containsText("Refused");

        console.open("users/omar");
        console.button("Revoke… script").click();
        console.button("Revoke").click();
        assertThat(console.main()).containsText("No tokens");
        omar.get(API + "/me").expect(401);
    }

    @Test
    void thePermissionsEditorOffersEveryRight() {
        warehouse.allow("@node", "group:watchers", "monitor");
        List<String> offered = new ArrayList<>();
        for (String target : List.of("%40node", "invoices")) {
            console.open("permissions/" + target);
            offered.addAll(console.main().locator(".matrix th").allTextContents());
        }
        assertThat(offered)
                .containsAll(Stream.of(Right.values()).map(Right::toString).toList());
    }

    @Test
    void addsASubscriberAndATriggerThatFeedsIt() {
        warehouse.create("alerts", Map.of("topic", true));
        warehouse.create("inbox", Map.of());
        console.open("queues/alerts/subscribers");
        console.button("Add a subscriber…").click();
        console.type("pager\tlevel > 2\n");
        assertThat(having(console.main().locator("tr"), "pager")).containsText("level > 2");

        console.open("new-trigger");
        console.field("Name").fill("escalate");
        console.field("Queue").fill("inbox");
        console.field("Target").fill("alerts");
        console.button("Add a condition").click();
        console.field("Text of condition 1").fill("level > 1");
        console.button("Save the trigger").click();
        Locator trigger = having(console.main().locator("tr"), "escalate");
        assertThat(trigger).containsText("Forward to alerts if level > 1");
        warehouse.send("inbox", "{}", "property.level.int=3");
        warehouse.awaitConsumed("inbox", 1);
        console.button("Disable escalate").click();
        assertThat(trigger).containsText("Disabled");

        console.open("queues/alerts/subscribers");
        console.button("Remove… pager").click();
        assertThat(console.dialog()).containsText("the subscriber and its 1 message");
        console.confirmWith("pager");
        assertThat(console.main()).containsText("No subscribers");
    }

    @Test
    void givesASubscriberATarget() {
        warehouse.create("bulletins", Map.of("topic", true));
        warehouse.create("noticeboard", Map.of());
        console.open("queues/bulletins/subscribers");
        console.button("Add a subscriber…").click();
        console.type("board\t\t\tnoticeboard\n");
        assertThat(having(console.main().locator("tr"), "board")).containsText("noticeboard");

        warehouse.send("bulletins", "{}", "");

        await().until(() -> warehouse.messages("noticeboard").size() == 1);
    }

    @Test
    void aCopyOfOneSubscribersMessageGoesToThatSubscriberAlone() {
        console.open(warehouse.firstMessage("news;subscriber;europe"));
        console.link("Edit and send as new").click();
        console.button("Send to news").click();

        assertThat(console.main()).containsText("Sent as");
        assertThat(warehouse.messages("news;subscriber;europe")).hasSize(2);
        assertThat(warehouse.messages("news;subscriber;archive")).hasSize(1);
    }

    @Test
    void commitsAnInDoubtBranchAndFindsThatInAnIntactTrail() {
        console.open("transactions");
        having(console.main().locator("tr"), "refunds").getByText("Commit…").click();
        assertThat(console.dialog()).containsText("This delivers 1 sent message");
        console.confirmWith("commit");
        assertThat(console.toast()).containsText("Committed");
        assertThat(warehouse.messages("refunds")).hasSize(1);

        console.open("audit");
        console.field("Action").fill("queue.*");
        console.field("Target").fill("payments");
        console.press("Enter");
        assertThat(console.main().locator("tbody tr")).hasCount(1);
        assertThat(console.main()).containsText("The chain is intact");
    }

    @Test
    void showsASignatureAndManagesCertificatesAndTheQuarantine() {
        console.open(warehouse.firstMessage("payments"));
        assertThat(console.main()).containsText("Valid, by admin");

        console.open("keys");
        console.button("Issue…").click();
        console.type("noor\n");
        Locator certificate = having(console.main().locator("tr"), "noor");
        certificate.getByText("Retire…").click();
        console.button("Retire").click();
        assertThat(certificate).containsText("Retired");

        console.link("Quarantine").click();
        console.main().getByText("Discard…").click();
        console.confirmWith("payments");
        assertThat(console.main()).containsText("Nothing is in quarantine");
        assertThat(warehouse.admin.get(API + "/quarantine").array()).isEmpty();
    }
}
