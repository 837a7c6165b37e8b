package dev.waybill.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.waybill.api.DestinationInfo;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Subscribers.Subscriber;
import dev.waybill.api.Waybill;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Acls;
import dev.waybill.api.admin.AuditQuery;
import dev.waybill.api.admin.AuditRecord;
import dev.waybill.api.admin.Right;
import jakarta.jms.JMSContext;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeclareTest extends EmbeddedTestBase {
    private static final String SHOP = """
            waybill.queue.orders.maxAttempts=5
            waybill.queue.orders.deadLetterQueue=orders.failed
            waybill.queue.orders.recipients=
            waybill.topic.news.subscribers=archive
            waybill.topic.news.subscriber.Billing.EU.rule=region = 'eu'
            waybill.topic.news.subscriber.Billing.EU.owner=app:billing
            waybill.acl.orders.allow.send=app:web, Group:Agents
            waybill.acl.orders.*.deny.read-content=bob
            waybill.acl.@NODE.allow.readAudit=group:auditors
            """;

    @Test
    void queuesSubscribersAndAclsAreAsDeclared() {
        declare(SHOP);

        assertThat(settings("orders"))
                .isEqualTo(QueueSettings.defaults().withMaxAttempts(5).withDeadLetterQueue("orders.failed"));
        assertThat(waybill().acls().list())
                .isEqualTo(Map.of(
                        "orders",
                        List.of(
                                AclEntry.allowing("app:web", Right.SEND),
                                AclEntry.allowing("group:agents", Right.SEND)),
                        "orders.*",
                        List.of(AclEntry.denying("bob", Right.READ_CONTENT)),
                        Acls.NODE,
                        List.of(AclEntry.allowing("group:auditors", Right.READ_AUDIT))));
        publish("eu");
        publish("us");
        assertThat(waybill().subscribers("news").list())
                .extracting(Subscriber::name, Subscriber::owner, Subscriber::depth)
                .containsExactly(tuple("Billing.EU", "app:billing", 1L), tuple("archive", "system:owner", 2L));
    }

    @Test
    void declaringAgainChangesNothing() throws Exception {
        declare(SHOP);
        List<AuditRecord> changes = changes();
        restart();

        declare(SHOP);

        assertThat(changes()).isNotEmpty().isEqualTo(changes);
    }

    @Test
    void whatNoLineMentionsStaysAsItIs() {
        declare(SHOP + "waybill.queue.orders.maxRetryDelay=1h");
        waybill().acls().add("orders", AclEntry.allowing("alice", Right.BROWSE));
        publish("eu");

        declare("""
                waybill.queue.orders.retryDelay=2s
                waybill.topic.news.subscribers=Billing.EU
                waybill.acl.orders.allow.receive=app:web
                """);

        assertThat(settings("orders"))
                .isEqualTo(QueueSettings.defaults()
                        .withMaxAttempts(5)
                        .withDeadLetterQueue("orders.failed")
                        .withRetryDelay(Duration.ofSeconds(2), Duration.ofHours(1)));
        assertThat(waybill().acls().get("orders"))
                .containsExactly(
                        AclEntry.allowing("alice", Right.BROWSE),
                        AclEntry.allowing("app:web", Right.SEND, Right.RECEIVE),
                        AclEntry.allowing("group:agents", Right.SEND));
        assertThat(waybill().subscribers("news").list())
                .containsExactly(
                        new Subscriber("Billing.EU", "region = 'eu'", "app:billing", 1, "", null, null),
                        new Subscriber("archive", "", "system:owner", 1, "", null, null));
    }

    @Test
    void anEmptyRuleIsForEveryMessageAndKeepsTheBacklog() {
        declare("waybill.topic.news.subscriber.a.rule=region = 'eu'");
        publish("eu");

        declare("waybill.topic.news.subscriber.a.rule=");
        publish("us");

        assertThat(waybill().subscribers("news").list())
                .containsExactly(new Subscriber("a", "", "system:owner", 2, "", null, null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            waybill.queue.Orders.EU.maxAttempts                | Orders.EU
            Waybill.Queue.orders.MAX-ATTEMPTS                  | orders
            waybill.queue.orders.max.attempts                  | orders
            waybill.queue.journal.label.max_attempts           | journal.label
            waybill.queue."a.subscriber.b".maxAttempts         | a.subscriber.b
            waybill.topic.größe.maxAttempts                    | größe
            \uFEFFwaybill.queue.first.maxAttempts              | first
            \u00EF\u00BB\u00BFwaybill.queue.first.maxAttempts  | first
            """)
    void aKeyIsReadAsPeopleTypeIt(String key, String name) {
        waybill().declare(Map.of(key, " 3 "));

        assertThat(declared()).containsExactly(name);
        assertThat(settings(name).maxAttempts()).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            waybill.queue.orders.maxAtempts=5                  | There is no setting 'maxAtempts'
            waybill.queue.orders=5                             | must be followed by a setting
            waybill.qeue.orders.maxAttempts=5                  | no such key
            waybill.queues.orders.maxAttempts=5                | no such key
            waybil.queue.orders.maxAttempts=5                  | no such key
            waybill.tpoics=news                                | no such key
            waybill.queue.orders.maxAttempts=five              | needs a whole number, not 'five'
            waybill.queue.orders.maxAttempts=                  | needs a whole number
            waybill.queue.orders.journal.maxBytes=1MB          | 'orders' or 'orders.journal'
            waybill.queue.orders.deadLetterQueue=orders        | another queue
            waybill.queue.orders.deadLetterQueue=ticker        | also declared as a topic
            waybill.queue.orders.recipients=not a name         | not a name
            waybill.queue.good.max_attempts=4                  | another value
            waybill.queue.a;b.maxAttempts=1                    | cannot hold
            waybill.queue.orders.*.maxAttempts=1               | pattern
            waybill.queue..maxAttempts=1                       | 1 to
            waybill.topic.good.maxAttempts=1                   | also declared as a queue
            waybill.queue.orders.subscriber.a.rule=x = 1       | waybill.topic.NAME.subscriber.NAME.rule
            waybill.topic.news.subscriber.a.maxAttempts=1      | waybill.topic.NAME.subscriber.NAME.rule
            waybill.topic.news.subscribr.a.rule=x = 1          | waybill.topic.NAME.subscriber.NAME.rule
            waybill.topic.news.subscriber.a.rule=region == 'x' | selector
            waybill.topic.news.subscriber.a.owner=not a name   | not a name
            waybill.topic.news.subscribers=a;b                 | without a comma
            waybill.acl.good.allow.recieve=alice               | There is no right 'recieve'
            waybill.acl.good.alow.send=alice                   | waybill.acl.NAME.allow.RIGHT
            waybill.acl.good.allow.vouch=alice                 | a right on @node
            waybill.acl.good.allow.send=alice bob              | alice bob
            waybill.acl.a;b.allow.send=alice                   | cannot hold
            waybill.trigger.sort.rule.1.foward=eu              | A trigger's key is
            waybill.triggers.sort.queue=good                   | no such key
            WAYBILL_QUEUE_GOOD_MAXATEMPTS=1                    | There is no setting
            WAYBILL_QUEUE_GOD_MAXATTEMPTS=1                    | No such name
            """)
    void aWrongLineIsNamedAndNothingIsApplied(String line, String problem) {
        String good = "waybill.queue.good.maxAttempts=3\nwaybill.topics=ticker\nwaybill.acl.good.allow.browse=alice\n";

        assertThatThrownBy(() -> declare(good + line))
                .isInstanceOf(WaybillException.class)
                .hasMessageContainingAll(line.substring(0, line.indexOf('=')), problem);

        assertThat(declared()).isEmpty();
        assertThat(waybill().acls().list()).isEmpty();
    }

    @Test
    void aDeclaredTriggerRunsAndAVariableChangesItsRule() {
        declare("""
                waybill.queues=orders, eu
                waybill.trigger.Sort.EU.queue=orders
                waybill.trigger.sort.eu.mode=receive
                waybill.trigger.sort.eu.rule.1.forward=eu
                WAYBILL_TRIGGER_SORT_EU_RULE_1_BODY_CONTAINS=Paris
                """);

        try (JMSContext jms = factory.createContext()) {
            jms.createProducer().send(ORDERS, "Ohio").send(ORDERS, "Paris");

            assertThat(jms.createConsumer(jms.createQueue("eu")).receiveBody(String.class))
                    .isEqualTo("Paris");
        }
    }

    @ParameterizedTest
    @CsvSource({"mode=recieve, peek or receive", "selector=region ==, selector", "handler=pager, exactly one"})
    void aWrongTriggerIsNamedAndNothingIsApplied(String setting, String problem) {
        String good = """
                waybill.queues=orders
                waybill.trigger.sort.queue=orders
                waybill.trigger.sort.mode=receive
                waybill.trigger.sort.forward=eu
                """;

        assertThatThrownBy(() -> declare(good + "waybill.trigger.sort." + setting))
                .hasMessageContainingAll("waybill.trigger.sort: ", problem);

        assertThat(declared()).isEmpty();
    }

    @Test
    void everyWrongLineIsNamedAtOnce() {
        waybill().declareTopic("news", QueueSettings.defaults());

        assertThatThrownBy(() -> declare("waybill.queue.a.journal=maybe\nwaybill.queues=news"))
                .hasMessageContainingAll("waybill.queue.a.journal: ", "waybill.queues: 'news' exists as a topic");
    }

    @Test
    void aVariableStandsForANameThatIsListedAndLosesToAKey() {
        declare("""
                WAYBILL_QUEUES=Orders.EU, a-b
                WAYBILL_QUEUE_ORDERS_EU_MAX_ATTEMPTS=4
                WAYBILL_QUEUE_A_B_MAXATTEMPTS=4
                waybill.queue.a-b.maxAttempts=6
                WAYBILL_ACL_ORDERS_EU_ALLOW_READ_CONTENT=alice
                WAYBILL_ACL__NODE_ALLOW_VOUCH=app:portal
                WAYBILL_TOPICS=news
                WAYBILL_TOPIC_NEWS_SUBSCRIBERS=Billing
                WAYBILL_TOPIC_NEWS_SUBSCRIBER_BILLING_RULE=urgent = TRUE
                """);

        assertThat(settings("Orders.EU").maxAttempts()).isEqualTo(4);
        assertThat(settings("a-b").maxAttempts()).isEqualTo(6);
        assertThat(waybill().acls().get("Orders.EU")).containsExactly(AclEntry.allowing("alice", Right.READ_CONTENT));
        assertThat(waybill().acls().get(Acls.NODE)).containsExactly(AclEntry.allowing("app:portal", Right.VOUCH));
        assertThat(waybill().subscribers("news").list())
                .containsExactly(new Subscriber("Billing", "urgent = TRUE", "system:owner", 0, "", null, null));
        assertThatThrownBy(() -> declare("WAYBILL_QUEUES=A.B\nWAYBILL_QUEUE_A_B_JOURNAL=true"))
                .hasMessageContaining("WAYBILL_QUEUE_A_B_JOURNAL: This could be about 'A.B' or 'a-b'");
    }

    @Test
    void otherKeysArePassedOverAndValuesNeedNotBeText() {
        var defaults = new Properties();
        defaults.setProperty("waybill.queue.a.journal", "true");
        var properties = new Properties(defaults);
        properties.putAll(Map.of(
                "waybill.queues", List.of("a", "b"),
                "waybill.queue.a.history", Duration.ofDays(1),
                "waybill.url", "x",
                "waybill.query.timeout", "x",
                "waybill.jms.queues", "x",
                "queue.c.journal", "x"));

        waybill().declare(properties);

        assertThat(declared()).containsExactly("a", "b");
        assertThat(settings("a"))
                .isEqualTo(QueueSettings.defaults().withJournal(true).withHistory(Duration.ofDays(1)));
    }

    @Test
    void theManualsExamplesAreAccepted() throws IOException {
        Pattern.compile("(?ms)^```properties\n(.*?)^```$")
                .matcher(Files.readString(Path.of("../docs/configuration.md"))
                        + Files.readString(Path.of("../docs/triggers.md")))
                .results()
                .forEach(block -> declare(block.group(1)));

        assertThat(declared()).contains("orders", "news");
        assertThat(waybill().triggers().list()).isNotEmpty();
    }

    private void declare(String file) {
        var properties = new Properties();
        try {
            properties.load(new StringReader(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        waybill().declare(properties);
    }

    private void publish(String region) {
        try (JMSContext jms = factory.createContext()) {
            jms.createProducer().setProperty("region", region).send(NEWS, "item");
        }
    }

    private List<AuditRecord> changes() {
        return waybill().audit().search(AuditQuery.all()).records().stream()
                .filter(record -> record.action().matches("(queue|topic|subscription|acl)\\..*"))
                .toList();
    }

    private List<String> declared() {
        return waybill().destinations().stream()
                .map(DestinationInfo::name)
                .filter(name -> !name.startsWith("system$"))
                .toList();
    }

    private QueueSettings settings(String name) {
        return waybill().describe(name).settings();
    }

    private Waybill waybill() {
        return Waybill.of(factory);
    }
}
