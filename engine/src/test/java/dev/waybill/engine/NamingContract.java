package dev.waybill.engine;

import static dev.waybill.engine.FailureAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.waybill.api.DestinationInfo;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Origin;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.store.StoreFixture;
import dev.waybill.security.Principal;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** MSMQ's names for a queue, on any store. */
public abstract class NamingContract extends FeatureTestBase {

    protected NamingContract(StoreFixture fixture) {
        super(fixture);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ".\\private$\\orders",
                " .\\PRIVATE$\\Orders ",
                "TEST\\Private$\\ORDERS",
                "localhost\\private$\\orders",
                "orders@Test",
                "FormatName:DIRECT=OS:.\\private$\\Orders",
                "formatname:direct=tcp:127.0.0.1\\private$\\orders",
                "DIRECT=OS:test\\private$\\orders",
                "Label:New Orders",
                "label: new orders"
            })
    void eachFormReachesThePrivateQueueAfterARestart(String name) {
        orders(DEFAULTS.withLabel("New Orders"));
        restart();

        message(Address.queue(name), "a").replyTo(Address.queue(name)).send();

        assertThat(browse("orders"))
                .extracting(
                        one -> one.message().destination(), one -> one.message().replyTo())
                .containsExactly(tuple(ORDERS, ORDERS));
        assertThat(engine.describe(APP, name).name()).isEqualTo("orders");
        assertThat(drain(name)).containsExactly("a");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFormatNameAndAnIdStayWithTheirQueueAndNotWithItsName(boolean isPublic) {
        orders(DEFAULTS.withPublic(isPublic).withJournal(true));
        DestinationInfo info = engine.describe(APP, "orders");
        assertThat(info.formatName()).startsWith(isPublic ? "FormatName:PUBLIC=" + info.id() : "FormatName:PRIVATE=");
        restart();

        message(Address.queue(info.formatName().toUpperCase(Locale.ROOT)), "a").send();
        assertThat(drain(info.formatName())).containsExactly("a");
        assertThat(drain(info.formatName() + ";JOURNAL")).containsExactly("a");

        engine.delete(APP, "orders");
        orders(DEFAULTS.withPublic(isPublic));
        assertThat(engine.describe(APP, "orders").id()).isNotEqualTo(info.id());
        assertFails(
                ErrorCode.NO_SUCH_DESTINATION,
                () -> message(Address.queue(info.formatName()), "b").send());
    }

    @Test
    void aPathCreatesItsKindOfQueueAndRefusesTheOther() {
        message(Address.queue(".\\Orders"), "a").send();
        engine.declare(APP, Address.queue(".\\private$\\own"), DEFAULTS);

        assertThat(engine.describe(APP, "Orders").settings().isPublic()).isTrue();
        assertThat(drain(".\\orders")).containsExactly("a");
        assertFails(
                ErrorCode.NO_SUCH_DESTINATION,
                "is public, so its path is .\\Orders",
                () -> consumer(".\\private$\\orders"));
        assertFails(ErrorCode.NO_SUCH_DESTINATION, "its path is .\\private$\\own", () -> consumer(".\\own"));
    }

    @Test
    void aPathAndAPlainNameAreOneQueueWhicheverComesFirstAndPlainNamesStayApart() {
        message(Address.queue(".\\private$\\Orders"), "a").send();
        message(Address.queue("Plain"), "b").send();
        restart();

        assertThat(drain("orders")).containsExactly("a");
        assertThat(engine.describe(APP, "ORDERS ; journal").name()).isEqualTo("Orders;journal");
        assertThat(drain("plain")).isEmpty();
    }

    @Test
    void aQueueInAnotherCaseCapturesNothingThatAnAclGuards() {
        engine.acls(Principal.OWNER).add("hr.*", AclEntry.denying(PARTNER.name(), Right.RECEIVE, Right.CONFIGURE));
        engine.declare(PARTNER, Address.queue("HR.pay"), DEFAULTS.withIgnoredCase(true));
        allow(Address.queue("HR.pay"), APP.name(), Right.SEND);

        assertFails(
                ErrorCode.INVALID_NAME,
                "an ACL covers",
                () -> message(Address.queue(".\\private$\\hr.pay"), "salary").send());
        message(Address.queue("hr.pay"), "salary").send();

        assertThat(drain(consumerAs(PARTNER, "HR.pay"))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anAclInAnotherCaseHoldsForAQueueThatAPathMakes(boolean aclComesFirst) {
        Runnable create = () -> consumer(".\\private$\\Orders").close();
        Runnable guard = () -> engine.acls(Principal.OWNER).add("orders", AclEntry.denying(APP.name(), Right.SEND));

        (aclComesFirst ? List.of(guard, create) : List.of(create, guard)).forEach(Runnable::run);

        for (String name : List.of("orders", "Orders", ".\\private$\\ORDERS")) {
            assertFails(
                    ErrorCode.ACCESS_DENIED,
                    () -> message(Address.queue(name), "a").send());
        }
    }

    @Test
    void twoSpellingsThatRaceToCreateAQueueMakeOne() {
        for (int round = 0; round < 10; round++) {
            String path = ".\\private$\\q" + round;
            var other = CompletableFuture.runAsync(
                    () -> message(Address.queue(path), "a").send());
            message(Address.queue(path.toUpperCase(Locale.ROOT)), "a").send();
            other.join();

            assertThat(depth(path)).isEqualTo(2);
        }
    }

    @Test
    void aNameThatMatchesTwoQueuesIsAnErrorUntilOneChanges() {
        orders(DEFAULTS.withLabel("x"));
        engine.declare(APP, Address.queue("Orders"), DEFAULTS.withLabel("X"));
        assertFails(ErrorCode.INVALID_NAME, "matches 2 queues", () -> consumer(".\\private$\\orders"));
        assertFails(ErrorCode.INVALID_NAME, "matches 2 queues", () -> consumer("Label:x"));

        engine.configure(APP, "orders", DEFAULTS.withLabel("y"));
        assertThat(engine.describe(APP, "Label:x").name()).isEqualTo("Orders");
        engine.delete(APP, "Orders");
        assertThat(engine.describe(APP, ".\\private$\\ORDERS").name()).isEqualTo("orders");
        assertFails(ErrorCode.NO_SUCH_DESTINATION, () -> consumer("Label:x"));
    }

    @Test
    void aListSendsEachQueueACopyWithOneIdOrNoneAtAll() {
        var both =
                Address.queue("FormatName:DIRECT=OS:.\\private$\\a, DIRECT=OS:.\\private$\\b,DIRECT=OS:.\\private$\\A");
        message(both, "first").id("ID:7").send();
        engine.configure(APP, "b", DEFAULTS.withMaxBytes(1));

        assertFails(ErrorCode.FULL, () -> message(both, "second").send());
        assertThat(List.of(browse("a"), browse("b")))
                .allSatisfy(queue ->
                        assertThat(queue).extracting(one -> one.message().id()).containsExactly("ID:7"));
        assertFails(ErrorCode.INVALID_NAME, "can only be sent to", () -> consumer(both.name()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            .\\Journal$                                       | system$;journal
            .\\deadletter$                                    | system$;deadletter
            test\\XactDeadletter$                             | system$;deadxact
            FormatName:DIRECT=OS:.\\SYSTEM$;DEADXACT          | system$;deadxact
            SYSTEM$;DEADLETTER                                | system$;deadletter
            .\\private$\\Orders\\Journal$                     | orders;journal
            FormatName:DIRECT=OS:.\\private$\\orders;JOURNAL  | orders;journal
            orders;Journal                                    | orders;journal
            """)
    void journalsAndDeadLettersHaveTheirNamesAndTakeNoSends(String name, String plain) {
        orders(DEFAULTS);

        assertThat(engine.describe(APP, name).name()).isEqualTo(plain);
        assertThatThrownBy(() -> message(Address.queue(name), "a").send()).hasMessageContaining("can only be read");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            elsewhere\\private$\\orders                       | INVALID_NAME  | has not joined it
            FormatName:DIRECT=TCP:192.0.2.1\\private$\\orders | INVALID_NAME  | has not joined it
            orders@elsewhere                                  | INVALID_NAME  | has not joined it
            .\\private$\\                                     | INVALID_NAME  | no path or format name
            .\\private$\\orders;poison                        | INVALID_NAME  | no path or format name
            .\\private$                                       | INVALID_NAME  | no path or format name
            .\\private$\\Journal$                             | INVALID_NAME  | no path or format name
            FormatName:                                       | INVALID_NAME  | no path or format name
            FormatName:DIRECT=HTTP://192.0.2.1/msmq/orders    | INVALID_NAME  | has not joined it
            FormatName:DIRECT=IPX:12:34\\orders                | NOT_SUPPORTED | IPX
            FormatName:MULTICAST=234.1.1.1:8001               | NOT_SUPPORTED | MULTICAST
            Label:                                            | NO_SUCH_DESTINATION | no queue
            FormatName:PUBLIC=55ee8f32-cce9-11cf-8000-000000000001 | NO_SUCH_DESTINATION | no queue
            """)
    void aBadNameIsRefusedAndCreatesNothing(String name, ErrorCode code, String words) {
        orders(DEFAULTS);
        int before = engine.destinations(APP).size();

        assertFails(code, words, () -> message(Address.queue(name), "a").send());
        assertThat(engine.destinations(APP)).hasSize(before);
    }

    @Test
    void anotherNameGivesNoWayRoundTheAclAndShowsAPersonNothing() {
        orders(DEFAULTS.withLabel("secret"));
        var ann = Principal.companyUser("ann", Set.of(), Principal.OWNER.proof(), Origin.LOCAL);

        assertFails(
                ErrorCode.ACCESS_DENIED,
                () -> message(Address.queue(".\\private$\\ORDERS"), "a").sendAs(PARTNER));
        assertFails(ErrorCode.ACCESS_DENIED, () -> consumerAs(PARTNER, "Label:secret"));
        assertFails(ErrorCode.NO_SUCH_DESTINATION, "no queue 'Label:secret'", () -> consumerAs(ann, "Label:secret"));
    }

    @Test
    void aPathThatWaitsToCreateItsQueueHoldsUpNoChangeThatIsUnderWay() throws InterruptedException {
        var sender = new Thread(
                () -> message(Address.queue(".\\private$\\second"), "b").send());

        engine.exclusively(() -> {
            sender.start();
            await().until(() -> !sender.isAlive() || isIn(sender, "exclusively"));
            message(Address.queue(".\\private$\\first"), "a").send();
        });
        sender.join();

        assertThat(drain("first")).containsExactly("a");
        assertThat(drain("second")).containsExactly("b");
    }

    private static boolean isIn(Thread thread, String method) {
        return Stream.of(thread.getStackTrace())
                .anyMatch(frame -> frame.getMethodName().equals(method));
    }

    @Test
    void aDeadLetterQueueIsStoredByItsPlainName() {
        engine.declare(APP, Address.queue("failed"), DEFAULTS);
        orders(DEFAULTS.withDeadLetterQueue(".\\private$\\Failed"));

        assertThat(engine.describe(APP, "orders").settings().deadLetterQueue()).isEqualTo("failed");
    }
}
