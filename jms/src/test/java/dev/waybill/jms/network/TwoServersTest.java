package dev.waybill.jms.network;

import static dev.waybill.jms.network.Wire.Moment.MID_ANSWER;
import static dev.waybill.jms.network.Wire.Moment.MID_REQUEST;

import dev.waybill.jms.network.NodeProcess.Order;
import dev.waybill.store.postgres.testing.TestDatabase;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A node of two servers on one PostgreSQL, which take its requests in turn. One is killed and comes back, and then the other dies. */
@Tag("slow")
class TwoServersTest extends ProcessTestBase {
    private static final int ROUND = 1_200;

    /** The one end of each link that has the other's address. */
    enum Caller {
        SENDING_END,
        RECEIVING_END
    }

    @ParameterizedTest
    @EnumSource
    void asTheSource(Caller caller) throws IOException {
        NodeProcess c = onFiles("c");
        List<NodeProcess> a = twoServers("a");
        cast(a.get(0), c);
        Wire ac = link(a, List.of(c), caller);
        // They take turns at the counter, so both send.
        Runnable sending = () -> {
            send(a.get(0), ROUND);
            send(a.get(1), 0);
        };
        a.forEach(server -> awaitRoute(server, "c"));
        sending.run();
        awaitAllAt(c);

        strike(ac, MID_ANSWER, called -> a.get(0).kill(), sending);
        awaitAllAt(c);
        a.get(0).restart();
        awaitRoute(a.get(0), "c");
        strike(ac, MID_REQUEST, called -> a.get(1).kill(), sending);

        assertEachArrivedOnceAndInOrder(c);
    }

    @ParameterizedTest
    @EnumSource
    void asTheRoutingNode(Caller caller) throws IOException {
        NodeProcess a = onFiles("a");
        NodeProcess c = onFiles("c");
        List<NodeProcess> b = twoServers("b");
        cast(a, c, b.get(0));
        Wire ab = link(List.of(a), b, caller);
        Wire bc = link(b, List.of(c), caller);
        awaitRoute(a, "b c");
        sendThroughEach(a, caller == Caller.SENDING_END ? ab : bc, c);

        strike(bc, MID_REQUEST, called -> b.get(0).kill(), () -> send(a, ROUND));
        awaitAllAt(c);
        b.get(0).restart();
        strike(bc, MID_ANSWER, called -> b.get(1).kill(), () -> send(a, ROUND));

        assertEachArrivedOnceAndInOrder(c);
    }

    @ParameterizedTest
    @EnumSource
    void asTheDestination(Caller caller) throws IOException {
        NodeProcess a = onFiles("a");
        List<NodeProcess> c = twoServers("c");
        cast(a, c.get(0));
        Wire ac = link(List.of(a), c, caller);
        awaitRoute(a, "c");
        sendThroughEach(a, ac, c.get(0));

        // A server that was called dies when it has taken the messages, and the other is offered them again.
        strike(ac, MID_ANSWER, called -> (c.contains(called) ? called : c.get(0)).kill(), () -> send(a, ROUND));
        NodeProcess survivor = c.get(c.get(0).isAlive() ? 0 : 1);
        NodeProcess killed = c.get(1 - c.indexOf(survivor));
        awaitAllAt(survivor);
        killed.restart();
        strike(ac, MID_ANSWER, called -> survivor.kill(), () -> send(a, ROUND));

        assertEachArrivedOnceAndInOrder(killed);
    }

    private List<NodeProcess> twoServers(String node) {
        String url = keep(TestDatabase.fresh()).url();
        List<NodeProcess> servers = List.of(server(node, url), server(node, url));
        servers.forEach(server -> server.ask(Order.STATUS));
        return servers;
    }

    private Wire link(List<NodeProcess> sending, List<NodeProcess> receiving, Caller caller) throws IOException {
        NodeProcess calling = (caller == Caller.SENDING_END ? sending : receiving).get(0);
        List<NodeProcess> called = caller == Caller.SENDING_END ? receiving : sending;
        isCalledBy(called.get(0), calling, 1);
        return calls(calling, called, 1);
    }

    private void sendThroughEach(NodeProcess source, Wire wire, NodeProcess destination) {
        await("messages through each server", () -> {
            send(source, ROUND / 4);
            awaitAllAt(destination);
            return wire.servers.stream().allMatch(server -> wire.bytesOf(server) > bytesOf(ROUND / 2));
        });
    }
}
