package dev.waybill.domain.boot;

import javax.transaction.xa.XAException;

/** Why this start cannot recover, in words for the operator. */
final class Unrecoverable extends Exception {
    private static final long serialVersionUID = 1L;

    Unrecoverable(String message) {
        super(message);
    }

    Unrecoverable(String problem, Throwable cause) {
        super(problem + ": " + describe(cause), cause);
    }

    private static String describe(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String outer = words(failure);
        return outer.contains(words(root)) ? outer : outer + " (" + words(root) + ")";
    }

    private static String words(Throwable failure) {
        String text = failure.getMessage() == null ? failure.toString() : failure.getMessage();
        return failure instanceof XAException xa ? text + ", XA error " + xa.errorCode : text;
    }
}
