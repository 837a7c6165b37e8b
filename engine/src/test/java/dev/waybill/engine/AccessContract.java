package dev.waybill.engine;

import static dev.waybill.engine.FailureAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.waybill.api.DestinationInfo;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Acls;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.catalogue.SubscriptionName;
import dev.waybill.engine.delivery.Browser;
import dev.waybill.engine.delivery.ConsumerKind;
import dev.waybill.engine.delivery.Delivery;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.selector.Selector;
import dev.waybill.engine.store.StoreFixture;
import dev.waybill.security.Principal;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** ACLs, on any store. */
public abstract class AccessContract extends EngineTestBase {
    private static final Principal OTHER = Principal.application("billing");
    private static final Principal BEAN = APP.bean("relay");
    private static final Address FAILED = Address.queue("failed");

    protected AccessContract(StoreFixture fixture) {
        super(fixture);
    }

    private record Operation(String target, Set<Right> needs, ThrowingCallable call) {}

    @Test
    void eachOperationNeedsEachOfItsRightsAndNoOther() throws Throwable {
        message(ORDERS, "a").send();
        subscriber("theirs").close();
        var theirs = new SubscriptionName(null, "theirs");
        List<Operation> operations = List.of(
                new Operation("orders", Set.of(Right.SEND), () -> sendAs(OTHER, ORDERS)),
                new Operation(
                        "orders",
                        Set.of(Right.RECEIVE),
                        () -> consumerAs(OTHER, "orders").close()),
                new Operation("orders", Set.of(Right.BROWSE), () -> engine.status(OTHER, "orders")),
                new Operation(
                        "orders", Set.of(Right.BROWSE), () -> engine.browse(OTHER, "orders", Selector.ALL, false)),
                new Operation(
                        "orders",
                        Set.of(Right.BROWSE, Right.READ_CONTENT),
                        () -> engine.browse(OTHER, "orders", Selector.ALL, true)),
                new Operation(
                        "orders",
                        Set.of(Right.BROWSE, Right.READ_CONTENT),
                        () -> engine.browse(OTHER, "orders", Selector.parse("a = 1"), false)),
                new Operation(
                        "orders",
                        Set.of(Right.CONFIGURE),
                        () -> engine.declare(OTHER, ORDERS, QueueSettings.defaults())),
                new Operation(
                        "orders",
                        Set.of(Right.MANAGE_ACL),
                        () -> engine.acls(OTHER).get("orders")),
                new Operation(
                        "orders",
                        Set.of(Right.MANAGE_ACL),
                        () -> engine.acls(OTHER).add("orders", AclEntry.allowing("ann", Right.SEND))),
                new Operation(
                        "orders",
                        Set.of(Right.SEND),
                        () -> engine.declare(
                                OTHER,
                                Address.queue("own"),
                                QueueSettings.defaults().withDeadLetterQueue("orders"))),
                new Operation(
                        "orders",
                        Set.of(Right.SEND),
                        () -> engine.consume(
                                OTHER,
                                "own",
                                Selector.ALL,
                                ConsumerKind.bean(queue -> queue.withDeadLetterQueue("orders")))),
                new Operation(
                        "orders",
                        Set.of(Right.SEND),
                        () -> engine.send(
                                OTHER,
                                null,
                                message(Address.queue("own"), "")
                                        .replyTo(ORDERS)
                                        .build(),
                                null)),
                new Operation("news", Set.of(Right.SEND), () -> sendAs(OTHER, NEWS)),
                new Operation(
                        "news",
                        Set.of(Right.RECEIVE),
                        () -> engine.subscribe(
                                OTHER, durable("news", new SubscriptionName(null, "own"), true), ConsumerKind.SESSION)),
                new Operation(
                        "news",
                        Set.of(Right.RECEIVE, Right.CONFIGURE),
                        () -> engine.subscribe(OTHER, durable("news", theirs, true), ConsumerKind.SESSION)
                                .close()),
                new Operation("news", Set.of(Right.CONFIGURE), () -> engine.unsubscribe(OTHER, theirs)),
                new Operation(
                        Acls.NODE,
                        Set.of(Right.MANAGE_USERS),
                        () -> engine.users(OTHER).list()),
                new Operation(
                        Acls.NODE,
                        Set.of(Right.MANAGE_ACL),
                        () -> engine.acls(OTHER).add(Acls.NODE, AclEntry.allowing("ann", Right.RUN_XA))));

        for (Operation operation : operations) {
            boolean onNode = operation.target().equals(Acls.NODE);
            for (Right missing : operation.needs()) {
                Right[] rest = Stream.of(Right.values())
                        .filter(right -> right != missing && (right == Right.MANAGE_ACL || right.isOnNode() == onNode))
                        .toArray(Right[]::new);
                acls().set(operation.target(), List.of(AclEntry.allowing(OTHER.name(), rest)));
                assertFails(
                        ErrorCode.ACCESS_DENIED,
                        "waybill acl allow %s app:billing %s".formatted(operation.target(), missing),
                        operation.call());
            }
            acls().set(operation.target(), List.of(new AclEntry(OTHER.name(), operation.needs(), Set.of())));
            operation.call().call();
            acls().set(operation.target(), List.of());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "pay.eu.in, '', true",
        "pay.eu.*, '', true",
        "pay.*, '', true",
        "*, '', true",
        "pa.*, '', false",
        "pay.eu.in.*, '', false",
        "pay.eu.in, *, false",
        "*, pay.eu.in, false",
        "pay.*, pay.eu.*, false",
        "pay.*, pay.us.*, true"
    })
    void aPatternCoversItsPrefixAndADenyAnywhereWins(String allowedOn, String deniedOn, boolean allowed) {
        sendAs(APP, Address.queue("pay.eu.in"));
        acls().add(allowedOn, AclEntry.allowing(" App:Billing ", Right.SEND));
        if (!deniedOn.isEmpty()) {
            acls().add(deniedOn, AclEntry.denying("app:*", Right.SEND));
        }
        restart();

        Acls.Decision decision = acls().explain("pay.eu.in", "app:billing", Right.SEND);
        assertThat(decision.allowed()).isEqualTo(allowed);
        assertThat(catchThrowable(() -> sendAs(OTHER, Address.queue("pay.eu.in"))) == null)
                .isEqualTo(allowed);
        assertThat(decision.reason())
                .contains(
                        allowed
                                ? "'" + allowedOn + "' allows"
                                : deniedOn.isEmpty() ? "nothing" : "'" + deniedOn + "' denies");
    }

    @Test
    void aHiddenQueueAndAnAbsentOneAnswerAlike() {
        sendAs(APP, ORDERS);
        sendAs(APP, NEWS);
        List<Consumer<String>> operations = List.of(
                name -> sendAs(BEAN, Address.queue(name)),
                name -> consumerAs(BEAN, name),
                name -> engine.status(BEAN, name),
                name -> engine.describe(BEAN, name),
                name -> engine.declare(BEAN, Address.queue(name), QueueSettings.defaults()),
                name -> engine.acls(BEAN).get(name));

        for (Consumer<String> operation : operations) {
            assertThat(Stream.of("orders", "news", "absent")
                            .map(name -> catchThrowable(() -> operation.accept(name))
                                    .getMessage()
                                    .replace(name, "NAME"))
                            .distinct())
                    .singleElement()
                    .asString()
                    .contains("lacks the right");
        }
        assertThat(engine.destinations(BEAN)).isEmpty();
        assertThat(engine.destinations(APP))
                .map(DestinationInfo::name)
                .containsExactly(
                        "news",
                        "orders",
                        Waybill.DEAD_LETTER_QUEUE,
                        Waybill.TRANSACTIONAL_DEAD_LETTER_QUEUE,
                        Waybill.NODE_JOURNAL);
    }

    @Test
    void anApplicationCannotCreateItsWayIntoOthersNames() {
        acls().add("pay.*", AclEntry.allowing(OTHER.name(), Right.CONFIGURE));

        assertFails(ErrorCode.ACCESS_DENIED, "pay.new", () -> sendAs(APP, Address.queue("pay.new")));
        assertFails(ErrorCode.INVALID_NAME, "pattern", () -> sendAs(APP, Address.queue("*")));
        assertFails(
                ErrorCode.ACCESS_DENIED,
                "manage-acl",
                () -> engine.acls(APP).add("later", AclEntry.allowing(APP.name(), Right.RECEIVE)));
        assertFails(
                ErrorCode.ACCESS_DENIED,
                "manage-acl",
                () -> engine.acls(APP).add("*", AclEntry.allowing(APP.name(), Right.RECEIVE)));
    }

    @Test
    void aBeanHasOnlyWhatItIsGivenAndItsApplicationsDenialsBindIt() {
        sendAs(APP, ORDERS);
        assertFails(ErrorCode.ACCESS_DENIED, "app:shop/relay", () -> sendAs(BEAN, ORDERS));

        engine.acls(APP).add("orders", AclEntry.allowing(BEAN.name(), Right.SEND));
        sendAs(BEAN, ORDERS);
        acls().add("*", AclEntry.denying(APP.name(), Right.SEND));

        assertFails(ErrorCode.ACCESS_DENIED, "waybill acl remove '*' app:shop send", () -> sendAs(BEAN, ORDERS));
        assertThat(browse("orders")).map(StoredMessage::sender).containsExactly("app:shop", "app:shop/relay");
    }

    @Test
    void aRevocationEndsAWaitingReceiveAndAnOpenBrowse() throws Exception {
        message(ORDERS, "delayed").delay(1).send();
        acls().add("orders", AclEntry.allowing(OTHER.name(), Right.RECEIVE, Right.BROWSE));
        Receiver receiver = consumerAs(OTHER, "orders");
        Browser browser = engine.browse(OTHER, "orders", Selector.ALL, false);
        var waiting = new FutureTask<>(() -> receiver.receive(Long.MAX_VALUE));
        var thread = new Thread(waiting);
        thread.start();
        await().until(() -> thread.getState() == Thread.State.TIMED_WAITING);

        acls().set("orders", List.of());

        assertThatThrownBy(waiting::get).hasMessageContaining("lacks the right 'receive'");
        advance(1);
        assertFails(ErrorCode.ACCESS_DENIED, "browse", browser::next);
        assertThat(next(consumer(ConsumerKind.SESSION)).deliveryCount()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"failed", Waybill.DEAD_LETTER_QUEUE})
    void aDeadLetterIsHiddenFromWhoeverCouldNotReadItsQueue(String deadLetters) {
        sendAs(OTHER, FAILED);
        drain(consumerAs(OTHER, "failed"));
        acls().add("failed", AclEntry.allowing(APP.name(), Right.SEND));
        kill(APP, ORDERS, deadLetters);
        kill(OTHER, Address.queue("bills"), deadLetters);
        Receiver receiver = consumerAs(OTHER, deadLetters);

        assertThat(text(engine.browse(OTHER, deadLetters, Selector.ALL, true)
                        .next()
                        .stored()))
                .isEqualTo("bills");
        assertThat(drain(receiver)).containsExactly("bills");

        acls().add("orders", AclEntry.allowing(OTHER.name(), Right.READ_CONTENT));
        Delivery revealed = next(receiver);
        assertThat(text(revealed.takeMessage())).isEqualTo("orders");
        assertThat(revealed.deliveryCount()).isEqualTo(1);
    }

    @Test
    void aDenyOrAnotherApplicationsSubscriptionKeepsADeadLetterHidden() {
        kill(APP, ORDERS, Waybill.DEAD_LETTER_QUEUE);
        acls().add("orders", new AclEntry(OTHER.name(), Set.of(Right.READ_CONTENT), Set.of(Right.RECEIVE)));
        engine.declare(APP, NEWS, QueueSettings.defaults().withMaxAttempts(1));
        acls().add("news", AclEntry.allowing(OTHER.name(), Right.RECEIVE, Right.READ_CONTENT));
        Receiver subscriber = subscriber("theirs");
        sendAs(APP, NEWS);
        next(subscriber).release();

        assertThat(drain(consumerAs(OTHER, Waybill.DEAD_LETTER_QUEUE))).isEmpty();
        assertThat(drain(consumerAs(APP, Waybill.DEAD_LETTER_QUEUE))).containsExactly("orders", "news");
    }

    @Test
    void aRevokedSubscriberCanStillUnsubscribe() {
        subscriber("billing").close();
        sendAs(APP, NEWS);
        acls().add("news", AclEntry.denying(APP.name(), Right.RECEIVE, Right.CONFIGURE));

        engine.unsubscribe(APP, new SubscriptionName(null, "billing"));

        assertFails(
                ErrorCode.NO_SUCH_DESTINATION,
                "billing",
                () -> engine.unsubscribe(APP, new SubscriptionName(null, "billing")));
    }

    @Test
    void anOperatorConfiguresAndSeesHeadersButNeverContent() {
        engine.users(Principal.OWNER).create("olga", Set.of("operators"), "correct horse battery".toCharArray());
        Principal olga = Principal.user("olga");
        engine.declare(APP, ORDERS, QueueSettings.defaults().withAudit(true));
        message(ORDERS, "secret").with("member", "M1").send();

        engine.declare(olga, ORDERS, QueueSettings.defaults().withMaxAttempts(3));
        StoredMessage seen =
                engine.browse(olga, "orders", Selector.ALL, false).next().stored();

        assertThat(seen.message().properties()).isEmpty();
        assertThat(seen.message().body().bytes()).isNull();
        assertThat(engine.describe(olga, "orders").settings())
                .isEqualTo(QueueSettings.defaults().withMaxAttempts(3).withAudit(true));
        assertFails(ErrorCode.ACCESS_DENIED, "read-content", () -> engine.browse(olga, "orders", Selector.ALL, true));
        assertFails(
                ErrorCode.ACCESS_DENIED,
                "manage-acl",
                () -> engine.declare(olga, ORDERS, QueueSettings.defaults().withAudit(false)));
        assertThat(acls().whoMay("orders", Right.BROWSE))
                .containsOnlyKeys("app:shop", "group:operators", "olga", "system:owner");
        engine.declare(olga, FAILED, QueueSettings.defaults());
        assertFails(ErrorCode.ACCESS_DENIED, "receive", () -> consumerAs(olga, "failed"));
        assertThat(acls().whoMay("orders", Right.READ_CONTENT)).containsOnlyKeys("app:shop", "system:owner");
    }

    @Test
    void anyoneRepliesToATemporaryQueueAndOnlyItsCreatorReadsIt() {
        Address replies = engine.createTemporary(APP, Address.Kind.QUEUE);
        acls().add("*", AclEntry.allowing(OTHER.name(), Right.RECEIVE, Right.CONFIGURE));

        sendAs(OTHER, replies);

        assertFails(ErrorCode.ACCESS_DENIED, "receive", () -> consumerAs(OTHER, replies.name()));
        assertFails(ErrorCode.ACCESS_DENIED, "configure", () -> engine.deleteTemporary(OTHER, replies));
        assertThat(drain(consumerAs(APP, replies.name()))).hasSize(1);
    }

    @Test
    void aNameInTheSuggestedCommandStaysOneWord() {
        assertFails(
                ErrorCode.ACCESS_DENIED,
                "waybill acl allow 'it'\\''s?$(x)' app:shop/relay send",
                () -> sendAs(BEAN, Address.queue("it's\n$(x)")));
    }

    private void kill(Principal owner, Address queue, String deadLetters) {
        engine.declare(owner, queue, QueueSettings.defaults().withMaxAttempts(1).withDeadLetterQueue(deadLetters));
        sendAs(owner, queue);
        next(consumerAs(owner, queue.name())).release();
    }

    private Acls acls() {
        return engine.acls(Principal.OWNER);
    }

    private void sendAs(Principal sender, Address destination) {
        engine.send(sender, null, message(destination, destination.name()).build(), null)
                .await();
    }

    private Receiver consumerAs(Principal principal, String queue) {
        return engine.consume(principal, queue, Selector.ALL, ConsumerKind.SESSION);
    }
}
