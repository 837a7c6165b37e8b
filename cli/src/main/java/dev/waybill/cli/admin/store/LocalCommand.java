package dev.waybill.cli.admin.store;

import dev.waybill.api.WaybillException;
import dev.waybill.cli.Folders;
import dev.waybill.cli.Installation;
import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.cli.admin.terminal.PrintingCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;

/** A command that works on this machine's files, and never through a server. */
abstract class LocalCommand extends PrintingCommand implements Callable<Integer> {
    interface Work {
        int in(Path scratch) throws IOException;
    }

    LocalCommand(Installation installation) {
        super(installation);
    }

    /** Returns the exit code. */
    abstract int run() throws IOException;

    /** A failure gets the exit code that its kind has when a server reports it. */
    @Override
    public final Integer call() throws IOException {
        try {
            return run();
        } catch (WaybillException failure) {
            Exit exit =
                    switch (failure.code()) {
                        case CONFLICT, STORE_LOCKED -> Exit.CONFLICT;
                        case KEY_UNAVAILABLE -> Exit.TRY_LATER;
                        case STORE_DAMAGED -> Exit.TAMPERED;
                        case INVALID_SETTING -> Exit.USAGE;
                        default -> Exit.FAILED;
                    };
            throw exit.because(String.valueOf(failure.getMessage()));
        }
    }

    /** Gives the work a folder, which is removed afterwards, also after Ctrl-C. */
    static int withScratch(Path parent, Work work) throws IOException {
        Path scratch = Files.createTempDirectory(parent, "waybill-scratch");
        var tidy = new Thread(() -> delete(scratch));
        Runtime.getRuntime().addShutdownHook(tidy);
        try {
            return work.in(scratch);
        } finally {
            delete(scratch);
            Runtime.getRuntime().removeShutdownHook(tidy);
        }
    }

    private static void delete(Path scratch) {
        try {
            Folders.delete(scratch);
        } catch (IOException e) {
            System.err.println("waybill: could not remove " + scratch + ": " + e);
        }
    }
}
