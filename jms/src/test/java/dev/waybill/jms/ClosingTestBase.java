package dev.waybill.jms;

import java.util.ArrayDeque;
import java.util.Deque;
import org.junit.jupiter.api.AfterEach;

/** For tests that open many things. */
public abstract class ClosingTestBase {
    protected final Deque<AutoCloseable> opened = new ArrayDeque<>();

    /** Closes it after the test, before what was opened earlier. */
    public <T extends AutoCloseable> T keep(T resource) {
        opened.push(resource);
        return resource;
    }

    @AfterEach
    protected void closeAll() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
    }
}
