package dev.waybill.engine;

import static dev.waybill.api.trigger.Condition.bodyContains;
import static dev.waybill.api.trigger.Rule.forward;
import static dev.waybill.api.trigger.Rule.handler;
import static dev.waybill.api.trigger.Rule.webhook;
import static dev.waybill.api.trigger.Trigger.peeking;
import static dev.waybill.api.trigger.Trigger.receiving;
import static dev.waybill.engine.FailureAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Origin;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.AuditQuery;
import dev.waybill.api.admin.Right;
import dev.waybill.api.trigger.Trigger;
import dev.waybill.api.trigger.TriggerStatus;
import dev.waybill.api.trigger.TriggerStatus.State;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.store.StoreFixture;
import dev.waybill.engine.trigger.Outcome;
import dev.waybill.security.Principal;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A trigger gives no way round a right or a protection. */
public abstract class TriggerAccessContract extends TriggerTestBase {
    private static final Address NEXT = Address.queue("next");
    private static final QueueSettings ONE_ATTEMPT = QueueSettings.defaults().withMaxAttempts(1);

    protected TriggerAccessContract(StoreFixture fixture) {
        super(fixture);
    }

    @BeforeEach
    void declareQueues() {
        engine.declare(APP, ORDERS, ONE_ATTEMPT);
        engine.declare(APP, NEXT, ONE_ATTEMPT);
    }

    @Test
    void makingOneNeedsEachRightThatItWillUse() {
        allow("orders", BILLING, Right.BROWSE, Right.CONFIGURE);
        assertRefused("'read-content'", peeking("t", "orders", handler("h")));
        assertRefused("'receive'", receiving("t", "orders", handler("h")));
        allow("orders", BILLING, Right.RECEIVE);
        assertRefused("'send'", receiving("t", "orders", forward("next")));
        assertRefused("WAYBILL_WEBHOOK_CRM_ALLOW", receiving("t", "orders", webhook("crm")));
    }

    @Test
    void aRevokedRightPausesItAtTheNextMessageAndUsesNoAttempt() {
        allow("orders", BILLING, Right.RECEIVE);
        allow("next", BILLING, Right.SEND);
        engine.triggers().put(BILLING, receiving("on", "orders", forward("next")));
        send("one");
        advance(0);

        engine.acls(APP).remove("next", "app:billing", Set.of(Right.SEND));
        send("two");
        advance(0);
        assertThat(status().lastError()).contains("'send'");
        engine.acls(APP).remove("orders", "app:billing", Set.of(Right.RECEIVE));
        allow("next", BILLING, Right.SEND);
        advance(LONGEST_PAUSE);
        assertThat(status().lastError()).contains("'receive'");
        assertThat(texts("orders")).containsExactly("two");
        allow("orders", BILLING, Right.RECEIVE);
        advance(LONGEST_PAUSE);

        assertThat(texts("next")).containsExactly("one", "two");
        assertThat(browse("next")).allMatch(stored -> stored.sender().equals("app:billing"));
    }

    @Test
    void aPeekedMessageIsNotRetriedOnceTheRightHasGone() {
        engine.declare(APP, ORDERS, QueueSettings.defaults());
        put(peeking("watch", "orders", webhook("crm")));
        answer = text -> new Outcome.Failed("answered 500");
        send("one");
        advance(0);

        engine.acls(APP).add("orders", AclEntry.denying("app:shop", Right.READ_CONTENT));
        advance(LONGEST_PAUSE);

        assertThat(calls).containsExactly("one#1");
        assertThat(status().state()).isEqualTo(State.PAUSED);
    }

    @Test
    void anotherApplicationsHandlerOfTheSameNameGetsNothing() {
        put(receiving("call", "orders", handler("pager")));
        engine.triggers().register(BILLING, "pager", this::record);
        send("one");

        advance(0);

        assertThat(calls).isEmpty();
        assertThat(texts("orders")).containsExactly("one");
    }

    @Test
    void deadLettersFromAQueueThatItsOwnerCannotReadArePassedOver() {
        engine.triggers().register(BILLING, "snoop", this::record);
        engine.triggers().put(BILLING, receiving("take", Waybill.DEAD_LETTER_QUEUE, handler("snoop")));
        engine.triggers().put(BILLING, peeking("look", Waybill.DEAD_LETTER_QUEUE, handler("snoop")));
        message(ORDERS, "secret").timeToLive(1).send();

        advance(1);
        advance(LONGEST_PAUSE);

        assertThat(calls).isEmpty();
        assertThat(deadLetters()).hasSize(1);
    }

    @Test
    void othersNeedConfigureToSeeOrChangeItAndNeverSeeAnExceptionsText() {
        put(receiving("post", "orders", webhook("crm")));
        answer = text -> new Outcome.Failed("threw", "threw: about " + text);
        send("secret");
        advance(0);
        allow("orders", BILLING, Right.RECEIVE);
        assertThat(engine.triggers().list(BILLING)).isEmpty();
        assertFails(ErrorCode.ACCESS_DENIED, () -> engine.triggers().setEnabled(BILLING, "post", false));
        assertFails(ErrorCode.ACCESS_DENIED, () -> engine.triggers().remove(BILLING, "post"));
        assertRefused("somebody else's", receiving("post", "orders", handler("h")));

        allow("orders", BILLING, Right.CONFIGURE);
        engine.triggers().setEnabled(BILLING, "post", false);

        TriggerStatus seen = engine.triggers().list(BILLING).get(0);
        assertThat(seen.owner()).isEqualTo("app:shop");
        assertThat(seen.lastError()).isEqualTo("The webhook 'crm' threw");
        assertThat(status().lastError()).isEqualTo("The webhook 'crm' threw: about secret");
        engine.triggers().put(BILLING, receiving("post", "orders", handler("h")));
        assertThat(status().owner()).as("whoever rewrites it").isEqualTo("app:billing");
    }

    @Test
    void aDisabledUsersTriggerStopsAndACompanyUserCanHaveNone() {
        Principal alice = Principal.user("alice");
        engine.users(Principal.OWNER).create("alice", Set.of(), "a long enough password".toCharArray());
        allow("orders", alice, Right.RECEIVE);
        allow("next", alice, Right.SEND);
        engine.triggers().put(alice, receiving("on", "orders", forward("next")));
        engine.users(Principal.OWNER).setDisabled("alice", true);
        send("one");

        advance(0);

        assertThat(texts("orders")).containsExactly("one");
        Principal bob = engine.signIns().vouchedFor(Principal.OWNER, "bob", Set.of(), Origin.LOCAL);
        allow("orders", bob, Right.RECEIVE);
        assertFails(
                ErrorCode.ACCESS_DENIED,
                "outlasts a sign-in",
                () -> engine.triggers().put(bob, receiving("t", "orders", handler("h"))));
    }

    @Test
    void aForwardNeverDropsEncryptionAtRest() {
        engine.configure(APP, "orders", QueueSettings.defaults().withEncryption(true));
        assertFails(ErrorCode.INVALID_SETTING, "'encrypted'", () -> put(receiving("on", "orders", forward("next"))));
        assertFails(ErrorCode.INVALID_SETTING, "'encrypted'", () -> put(receiving("on", "orders", forward("new"))));
        assertThat(engine.destinations(APP)).noneMatch(queue -> queue.name().equals("new"));
        put(receiving("revive", Waybill.DEAD_LETTER_QUEUE, forward("next")));
        put(peeking("look", Waybill.DEAD_LETTER_QUEUE, forward("next")));
        message(ORDERS, "secret").timeToLive(1).send();

        advance(1);
        advance(0);
        assertThat(texts("next")).isEmpty();
        assertThat(engine.triggers().list(APP)).allMatch(one -> one.lastError().contains("would drop"));
        engine.configure(APP, "next", QueueSettings.defaults().withEncryption(true));
        advance(60_000);

        assertThat(texts("next")).containsExactly("secret", "secret");
    }

    @Test
    void aForwardNeverDropsEncryptionEndToEnd() {
        QueueSettings forShop = QueueSettings.defaults().withRecipients(Set.of("app:shop"));
        engine.configure(APP, "orders", forShop);
        send("secret");
        assertFails(ErrorCode.INVALID_SETTING, "'recipients'", () -> put(receiving("on", "orders", forward("next"))));
        assertFails(
                ErrorCode.INVALID_SETTING,
                "end to end",
                () -> put(receiving("on", "orders", handler("h").when(bodyContains("x")))));
        engine.configure(APP, "orders", QueueSettings.defaults().withRecipients(Set.of()));
        put(peeking("a", "orders", forward("next")));
        put(receiving("b", "orders", forward("next")));

        advance(0);

        assertThat(texts("next")).isEmpty();
        assertThat(engine.triggers().list(APP)).allMatch(one -> one.lastError().contains("'recipients'"));
    }

    @Test
    void eachChangeIsAuditedOnce() {
        Trigger trigger = receiving("on", "orders", forward("next").when(bodyContains("secret")));
        put(trigger);
        put(trigger);
        put(trigger.withEnabled(false));
        engine.triggers().setEnabled(APP, "on", true);
        engine.triggers().remove(APP, "on");

        assertThat(engine.audit(Principal.OWNER).search(AuditQuery.all()).records())
                .filteredOn(record -> record.target().equals("on"))
                .map(record -> record.action() + " " + record.detail())
                .containsExactly(
                        "trigger.remove receive orders as app:shop: forward next",
                        "trigger.enable receive orders as app:shop: forward next",
                        "trigger.disable receive orders as app:shop, disabled: forward next",
                        "trigger.put receive orders as app:shop: forward next");
    }

    private void allow(String queue, Principal who, Right... rights) {
        engine.acls(APP).add(queue, AclEntry.allowing(who.name(), rights));
    }

    private void assertRefused(String reason, Trigger trigger) {
        assertFails(ErrorCode.ACCESS_DENIED, reason, () -> engine.triggers().put(BILLING, trigger));
    }
}
