package dev.waybill.jms.network;

import static dev.waybill.jms.network.TestNode.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.jms.ClosingTestBase;
import dev.waybill.jms.network.NodeProcess.Order;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.awaitility.core.ConditionTimeoutException;
import org.junit.jupiter.api.io.TempDir;

/** Nodes in processes of their own, on wires that a test can break, with numbered messages going from a to c. */
abstract class ProcessTestBase extends ClosingTestBase {
    /** A fault comes after so many bytes. That is more than idle links carry in a test, and less than 500 messages. */
    private static final int FLOWING_BYTES = 60_000;

    @TempDir
    Path folder;

    /** How many messages the source has been told to send. */
    int sent;

    private final List<NodeProcess> processes = new ArrayList<>();
    private final Map<String, String> certificates = new HashMap<>();

    NodeProcess onFiles(String node) {
        return server(node, "waybill:file:" + folder.resolve(node).resolve("store"));
    }

    NodeProcess server(String node, String url) {
        NodeProcess server = keep(new NodeProcess(node, url, folder.resolve(node), "server-" + processes.size()));
        processes.add(server);
        return server;
    }

    /** Makes a the source, c the destination, and the others routing nodes. */
    void cast(NodeProcess a, NodeProcess c, NodeProcess... routing) {
        certificates.put(a.name, a.ask(Order.BECOME, a.name, false));
        certificates.put(c.name, c.ask(Order.BECOME, c.name, false));
        for (NodeProcess node : routing) {
            certificates.put(node.name, node.ask(Order.BECOME, node.name, true));
        }
        join(a, c, "", 0);
        join(c, a, "", 0);
        a.ask(Order.START_COUNTER);
        c.ask(Order.OPEN_ORDERS);
    }

    /** Gives the caller the address of a new wire to the servers of another node. */
    Wire calls(NodeProcess caller, List<NodeProcess> called, int cost) throws IOException {
        Wire wire = keep(new Wire(called));
        join(caller, called.get(0), wire.address(), cost);
        return wire;
    }

    void isCalledBy(NodeProcess called, NodeProcess caller, int cost) {
        join(called, caller, "", cost);
    }

    void send(NodeProcess source, int more) {
        sent += more;
        source.ask(Order.SEND_UP_TO, sent);
    }

    /** Has more messages sent, and returns once the fault has come among them. */
    void strike(Wire wire, Wire.Moment moment, Consumer<NodeProcess> fault, Runnable sending) {
        // Until then, the other end may fetch the messages by calls of its own.
        await("a call", wire::isAnswered);
        var ordersGiven = new CompletableFuture<Void>();
        Future<Void> sprung = wire.breakAt(moment, FLOWING_BYTES, called -> {
            ordersGiven.join();
            fault.accept(called);
        });
        sending.run();
        ordersGiven.complete(null);
        await("messages on the wire", sprung::isDone);
    }

    /** The least that so many messages add to a wire's count. */
    static long bytesOf(int messages) {
        return (long) messages * NodeProcess.PADDING.length();
    }

    void awaitAllAt(NodeProcess destination) {
        await(sent + " messages", () -> destination.count(Order.ARRIVED) >= sent);
        assertThat(destination.count(Order.ARRIVED)).as("arrived").isEqualTo(sent);
    }

    void awaitRoute(NodeProcess source, String route) {
        await("the route " + route, () -> source.ask(Order.ROUTE).equals(route));
    }

    /** It first waits until no node holds a message or a parcel, so that no double can still be on its way. */
    void assertEachArrivedOnceAndInOrder(NodeProcess destination) {
        List<NodeProcess> alive =
                processes.stream().filter(NodeProcess::isAlive).toList();
        awaitAllAt(destination);
        await("empty nodes", () -> alive.stream().allMatch(node -> node.count(Order.HELD) == 0));
        String[] numbers = destination.ask(Order.NUMBERS).split(" ", -1);
        for (int i = 0; i < numbers.length; i++) {
            assertThat(numbers[i]).as("message %d of %d", i, numbers.length).isEqualTo(Integer.toString(i));
        }
        assertThat(numbers.length).isEqualTo(sent);
        for (NodeProcess node : alive) {
            assertThat(node.count(Order.DEAD_LETTERS_AND_GAPS))
                    .as("dead letters and gaps on %s", node.name)
                    .isZero();
        }
    }

    void await(String what, Callable<Boolean> condition) {
        try {
            eventually().pollInSameThread().until(condition);
        } catch (ConditionTimeoutException e) {
            throw new AssertionError(
                    processes.stream()
                            .filter(NodeProcess::isAlive)
                            .map(node -> node.name + ": " + node.ask(Order.STATUS))
                            .collect(joining("\n", "Waited in vain for " + what + "\n", "")),
                    e);
        }
    }

    private void join(NodeProcess node, NodeProcess peer, String address, int cost) {
        node.ask(Order.JOIN, peer.name, address, certificates.get(peer.name), cost);
    }
}
