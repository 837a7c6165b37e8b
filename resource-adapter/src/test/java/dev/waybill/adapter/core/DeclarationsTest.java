package dev.waybill.adapter.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.QueueSettings;
import dev.waybill.api.Subscribers.Subscriber;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Acls;
import dev.waybill.api.admin.Right;
import jakarta.resource.ResourceException;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whose rights a declaration has, and how the server's go with an application's. */
class DeclarationsTest extends AdapterTestBase {
    @BeforeEach
    void open() throws ResourceException {
        start();
    }

    @Test
    void anApplicationOwnsWhatItDeclaresWhateverItsVersion() {
        Map<String, String> own = Map.of("waybill.queues", "orders", "waybill.acl.orders.allow.send", "app:web");

        adapter.declare("shop-1.2", own, Map.of());
        adapter.declare("shop-1.3", own, Map.of());

        assertThat(waybill().describe("orders").owner()).isEqualTo("app:shop");
        assertThat(adapter.waybill("web").rights("orders")).containsExactly(Right.SEND);
    }

    @ParameterizedTest
    @CsvSource({
        "waybill.queues, theirs, configure",
        "waybill.queues, reserved.new, configure",
        "waybill.queue.usable.maxAttempts, 1, configure",
        "waybill.queue.secret.encrypted, false, manage-acl",
        "waybill.queue.mine.deadLetterQueue, theirs, send",
        "waybill.topic.news.subscribers, spy, configure",
        "waybill.topic.prices.subscriber.spy.rule, price > 1, read-content",
        "waybill.acl.theirs.allow.receive, app:shop, manage-acl",
        "waybill.acl.absent.allow.receive, app:shop, manage-acl",
        "waybill.acl.*.allow.receive, app:shop, manage-acl",
        "waybill.acl.@node.allow.manage-users, app:shop, manage-acl"
    })
    void anApplicationsFileHasOnlyItsRightsAndOneRefusalStopsAll(String key, String value, String lacking) {
        adapter.declareForServer(Map.of(
                "waybill.queues", "theirs, usable",
                "waybill.topics", "news, prices",
                "waybill.queue.secret.encrypted", "true",
                "waybill.acl.usable.allow.send", "app:shop",
                "waybill.acl.news.allow.receive", "app:shop",
                "waybill.acl.secret.allow.configure", "app:shop",
                "waybill.acl.prices.allow.configure", "app:shop",
                "waybill.acl.reserved.*.allow.configure", "app:other"));
        var before = waybill().destinations();
        var acls = waybill().acls().list();

        assertThatThrownBy(
                        () -> adapter.declare("shop", Map.of("waybill.queue.a.maxAttempts", "1", key, value), Map.of()))
                .hasMessageContainingAll(key, "'app:shop' lacks the right '" + lacking + "'");

        assertThat(waybill().destinations()).isEqualTo(before);
        assertThat(waybill().acls().list()).isEqualTo(acls);
    }

    @Test
    void anApplicationsTriggerHasOnlyItsRights() {
        adapter.declareForServer(Map.of("waybill.queues", "theirs"));
        Map<String, String> own = Map.of(
                "waybill.trigger.spy.queue", "theirs",
                "waybill.trigger.spy.mode", "receive",
                "waybill.trigger.spy.forward", "mine");

        assertThatThrownBy(() -> adapter.declare("shop", own, Map.of()))
                .hasMessageContainingAll("waybill.trigger.spy: ", "'app:shop' lacks the right");

        assertThat(waybill().triggers().list()).isEmpty();
    }

    @Test
    void readingEveryAclIsNoRightToChangeOne() {
        waybill().acls().add(Acls.NODE, AclEntry.allowing("app:shop", Right.READ_AUDIT));
        Map<String, String> own = Map.of("waybill.queues", "a", "waybill.acl.*.allow.send", "app:shop");

        assertThatThrownBy(() -> adapter.declare("shop", own, Map.of())).hasMessageContaining("'manage-acl' on '*'");

        assertThat(adapter.waybill("shop").rights("a")).isEmpty();
    }

    @Test
    void anApplicationMayDeclareAnothersQueueAsItIs() {
        Map<String, String> server =
                Map.of("waybill.queue.orders.maxAttempts", "7", "waybill.acl.orders.allow.receive", "app:shop");
        adapter.declareForServer(server);

        adapter.declare("shop", Map.of("waybill.queue.orders.max-attempts", "5"), server);

        assertThat(waybill().describe("orders").owner()).isEqualTo("system:owner");
        assertThat(waybill().describe("orders").settings().maxAttempts()).isEqualTo(7);
    }

    @Test
    void theServersVariablesOverrideAnApplicationsValuesAtEveryStart() {
        Map<String, String> own = Map.of(
                "waybill.queue.Orders.maxAttempts", "5",
                "waybill.topic.news.subscribers", "eu");
        Map<String, String> server = Map.of(
                "WAYBILL_QUEUE_ORDERS_MAX_ATTEMPTS", "7",
                "WAYBILL_QUEUE_ORDERS_JOURNAL", "true",
                "WAYBILL_ACL_ORDERS_ALLOW_SEND", "alice",
                "WAYBILL_TOPIC_NEWS_SUBSCRIBER_EU_RULE", "region = 'eu'");

        for (int start = 0; start < 2; start++) {
            adapter.declareForServer(server);
            adapter.declare("shop", own, server);

            assertThat(waybill().describe("Orders").owner()).isEqualTo("app:shop");
            assertThat(waybill().describe("Orders").settings())
                    .isEqualTo(QueueSettings.defaults().withMaxAttempts(7).withJournal(true));
            assertThat(waybill().acls().get("Orders")).containsExactly(AclEntry.allowing("alice", Right.SEND));
            assertThat(waybill().subscribers("news").list())
                    .containsExactly(new Subscriber("eu", "region = 'eu'", "app:shop", 0, "", null, null));
        }
    }
}
