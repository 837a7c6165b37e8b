package dev.waybill.domain.boot;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Ends a start that cannot recover. An orderly stop would rewrite the transaction log, or wait for the recovery. */
final class Abort {
    private static final Logger LOG = Logger.getLogger(Abort.class.getPackageName());

    private Abort() {}

    interface Step {
        void run() throws Exception;
    }

    /** Payara would log a listener's exception and carry on. */
    static void onFailure(Step step) {
        try {
            step.run();
        } catch (Exception | LinkageError e) {
            because(e instanceof Unrecoverable ? String.valueOf(e.getMessage()) : e.toString(), e);
        }
    }

    static void because(String reason, Throwable cause) {
        String message = "Waybill has ended this start, and left the transaction log untouched for the next. " + reason;
        try {
            LOG.log(Level.SEVERE, message, cause);
            // System.err leads to the server's log. This one reaches start-domain, which prints it.
            new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8).println(message);
        } finally {
            halt(1);
        }
    }

    static void halt(int status) {
        try {
            for (Handler handler : Logger.getLogger("").getHandlers()) {
                handler.flush();
            }
            // The server runs in its config folder.
            new File("pid").delete();
        } finally {
            Runtime.getRuntime().halt(status);
        }
    }
}
