package dev.waybill.fuzz;

import static dev.waybill.api.ErrorCode.STORE_DAMAGED;
import static dev.waybill.api.ErrorCode.UNKNOWN_FORMAT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.codec.Encoder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A parser, the ways in which it may refuse, what must hold of all that it accepts, and inputs to begin with. */
public final class Target<T> {
    private final Reader<T> reader;
    private final Predicate<RuntimeException> isRefusal;
    private final List<Check<T>> checks = new ArrayList<>();
    private final List<byte[]> seeds = new ArrayList<>();
    private final List<byte[]> faults = new ArrayList<>();

    public interface Reader<T> {
        T read(byte[] input) throws IOException;
    }

    public interface Check<T> {
        void of(T parsed) throws IOException;
    }

    public interface Writer<T> {
        byte[] write(T parsed) throws IOException;
    }

    public Target(Reader<T> reader, Predicate<RuntimeException> isRefusal) {
        this.reader = reader;
        this.isRefusal = isRefusal;
    }

    public static <T> Target<T> of(Reader<T> reader, ErrorCode... refusals) {
        return new Target<>(
                reader,
                e -> e instanceof WaybillException refusal && List.of(refusals).contains(refusal.code()));
    }

    /** Whatever is wrong with a stored record, it is not the caller's name or setting. */
    public static <T> Target<T> stored(Reader<T> reader) {
        return of(reader, STORE_DAMAGED, UNKNOWN_FORMAT);
    }

    /** An input's first byte chooses among them. */
    public static Target<Boolean> anyOf(Target<?>... parts) {
        Target<Boolean> all = of(input -> {
            if (input.length == 0) {
                return null;
            }
            Target<?> chosen = parts[Byte.toUnsignedInt(input[0]) % parts.length];
            return chosen.accepts(Arrays.copyOfRange(input, 1, input.length)) ? true : null;
        });
        for (int i = 0; i < parts.length; i++) {
            byte[] choice = {(byte) i};
            parts[i].seeds.forEach(seed -> all.seeds.add(Encoder.join(choice, seed)));
            parts[i].faults.forEach(fault -> all.faults.add(Encoder.join(choice, fault)));
        }
        return all;
    }

    public static void require(boolean holds, String promise) {
        if (!holds) {
            throw new AssertionError("It does not hold that " + promise);
        }
    }

    public Target<T> then(Check<T> check) {
        checks.add(check);
        return this;
    }

    /** What was read can be written, and reads back as the same value or, if that has arrays, the same bytes. */
    public Target<T> writtenBy(Writer<T> writer) {
        return then(parsed -> {
            byte[] written = writer.write(parsed);
            T again = reader.read(written);
            require(parsed.equals(again) || Arrays.equals(written, writer.write(again)), "it reads back as written");
        });
    }

    /** Inputs that it must accept. */
    public Target<T> seeds(byte[]... inputs) {
        Collections.addAll(seeds, inputs);
        return this;
    }

    public Target<T> seeds(String... inputs) {
        Stream.of(inputs).map(text -> text.getBytes(UTF_8)).forEach(seeds::add);
        return this;
    }

    public List<byte[]> seeds() {
        return seeds;
    }

    /** Inputs that once got past the refusal, and which it must now refuse. */
    public Target<T> faults(byte[]... inputs) {
        Collections.addAll(faults, inputs);
        return this;
    }

    public Target<T> faults(String... inputs) {
        Stream.of(inputs).map(text -> text.getBytes(UTF_8)).forEach(faults::add);
        return this;
    }

    public List<byte[]> faults() {
        return faults;
    }

    /** False for a refusal, or if the reader gave null. Anything thrown is a fault. */
    public boolean accepts(byte[] input) throws IOException {
        T parsed;
        try {
            parsed = reader.read(input);
        } catch (RuntimeException e) {
            if (isRefusal.test(e)) {
                return false;
            }
            throw e;
        }
        if (parsed == null) {
            return false;
        }
        for (Check<T> check : checks) {
            check.of(parsed);
        }
        return true;
    }
}
