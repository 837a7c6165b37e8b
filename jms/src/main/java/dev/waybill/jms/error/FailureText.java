package dev.waybill.jms.error;

import java.util.ArrayDeque;
import java.util.Deque;

/** What a dead letter says of the exception that ended its last attempt. */
public final class FailureText {
    private static final int MAX_CAUSES = 8;

    private FailureText() {}

    public static Throwable rootOf(Throwable failure) {
        Throwable root = failure;
        for (int depth = 1; depth < MAX_CAUSES && root.getCause() != null; depth++) {
            root = root.getCause();
        }
        return root;
    }

    /** The root cause first: containers wrap it in exceptions that say little. */
    public static String of(Throwable failure) {
        Deque<String> causes = new ArrayDeque<>();
        for (Throwable cause = failure; cause != null && causes.size() < MAX_CAUSES; cause = cause.getCause()) {
            causes.addFirst(cause.toString());
        }
        return String.join("\nwithin ", causes);
    }
}
