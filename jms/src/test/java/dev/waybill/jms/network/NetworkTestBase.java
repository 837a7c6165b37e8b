package dev.waybill.jms.network;

import dev.waybill.api.Waybill;
import dev.waybill.jms.SettableClock;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Starts nodes for a test, and stops them after it. */
abstract class NetworkTestBase {
    static final String DEAD = Waybill.DEAD_LETTER_QUEUE;

    @TempDir
    Path folder;

    private final List<TestNode> nodes = new ArrayList<>();

    TestNode node(String name) throws IOException {
        return node(name, null);
    }

    TestNode node(String name, SettableClock clock) throws IOException {
        var node = new TestNode(name, folder.resolve(name + nodes.size()), clock);
        nodes.add(node);
        return node;
    }

    @AfterEach
    void stopNodes() {
        nodes.forEach(TestNode::close);
    }

    static String[] numbers(int from, int to) {
        return IntStream.range(from, to).mapToObj(Integer::toString).toArray(String[]::new);
    }
}
