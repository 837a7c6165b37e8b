package dev.waybill.jms.network;

import static dev.waybill.jms.network.Wire.Moment.MID_ANSWER;
import static dev.waybill.jms.network.Wire.Moment.MID_REQUEST;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.jms.network.NodeProcess.Order;
import dev.waybill.jms.network.Wire.Moment;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Four processes. The ends of a cheap link call each other. On the costly path, only a calls d and only d calls c.
 *
 * <pre>
 * a --1-- b --1-- c
 *  \--5-- d --5--/
 * </pre>
 */
@Tag("slow")
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class CutsAndKillsTest extends ProcessTestBase {
    private static final int MESSAGES = 20_000;
    private static final int FOR_A_FAULT = 1_200;
    private static final int FOR_A_RETURN = 500;
    private static final String CHEAP = "b c";
    private static final String COSTLY = "d c";

    private NodeProcess a;
    private NodeProcess b;
    private NodeProcess c;
    private NodeProcess d;

    /** A link's wires. The first leads towards c. */
    private List<Wire> ab;

    private List<Wire> bc;
    private List<Wire> ad;
    private List<Wire> dc;

    @BeforeEach
    void build() throws IOException {
        a = onFiles("a");
        b = onFiles("b");
        c = onFiles("c");
        d = onFiles("d");
        cast(a, c, b, d);
        ab = List.of(calls(a, List.of(b), 1), calls(b, List.of(a), 1));
        bc = List.of(calls(b, List.of(c), 1), calls(c, List.of(b), 1));
        isCalledBy(d, a, 5);
        isCalledBy(c, d, 5);
        ad = List.of(calls(a, List.of(d), 5));
        dc = List.of(calls(d, List.of(c), 5));
        awaitRoute(a, CHEAP);
    }

    @Test
    void twentyThousandMessagesArriveOnceAndInOrderWhileEachLinkIsCutAndEachNodeKilled() {
        await("a call", bc.get(0)::isAnswered);
        send(a, FOR_A_FAULT);
        awaitAllAt(c);
        assertThat(bc.get(0).bytesOf(c)).isGreaterThan(bytesOf(sent));
        assertThat(dc.get(0).bytesOf(c)).isLessThan(bytesOf(sent));

        for (List<Wire> link : List.of(ab, bc)) {
            for (Moment moment : Moment.values()) {
                strike(link, moment, called -> link.forEach(Wire::cut));
                assertAllGoRound();
                link.forEach(Wire::mend);
                returnToTheCheapPath();
            }
        }

        // It dies with parcels that c has never seen, and hands them over long after they have come the other way.
        strike(bc, MID_REQUEST, called -> b.kill());
        assertAllGoRound();
        for (List<Wire> link : List.of(ad, dc)) {
            for (Moment moment : Moment.values()) {
                strike(link, moment, called -> link.forEach(Wire::cut));
                awaitRoute(a, "");
                link.forEach(Wire::mend);
                awaitAllAt(c);
            }
        }
        strike(ad, MID_ANSWER, NodeProcess::kill);
        d.restart();
        awaitAllAt(c);
        b.restart();
        returnToTheCheapPath();

        strike(bc, MID_ANSWER, NodeProcess::kill);
        c.restart();
        awaitAllAt(c);
        awaitRoute(a, CHEAP);

        // The destination has messages that the source has had no answer for.
        strike(bc, MID_ANSWER, called -> a.kill());
        a.restart();
        assertThat(sent).isLessThan(MESSAGES);
        send(a, MESSAGES - sent);

        assertEachArrivedOnceAndInOrder(c);
    }

    private void strike(List<Wire> link, Moment moment, Consumer<NodeProcess> fault) {
        strike(link.get(0), moment, fault, () -> send(a, FOR_A_FAULT));
    }

    /** While the cheap path stays broken. */
    private void assertAllGoRound() {
        long before = dc.get(0).bytesOf(c);
        awaitRoute(a, COSTLY);
        send(a, NodeProcess.BATCH);
        awaitAllAt(c);
        assertThat(dc.get(0).bytesOf(c)).isGreaterThan(before + bytesOf(NodeProcess.BATCH));
    }

    /** Messages go on meanwhile, so that the two paths race. */
    private void returnToTheCheapPath() {
        int end = sent + FOR_A_RETURN;
        await("the cheap path", () -> {
            if (sent < end) {
                send(a, NodeProcess.BATCH);
            }
            return a.ask(Order.ROUTE).equals(CHEAP);
        });
    }
}
