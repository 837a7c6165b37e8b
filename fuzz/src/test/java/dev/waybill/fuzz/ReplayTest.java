package dev.waybill.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the targets working and their faults mended, with no fuzzer. The heap is as small as in {@code fuzz/run}. */
class ReplayTest {
    private static final int MUTATIONS = 40;

    static Set<String> names() {
        return Targets.ALL.keySet();
    }

    @ParameterizedTest
    @MethodSource("names")
    void seedsAreAcceptedFaultsAreRefusedAndMutationsAreOneOrTheOther(String name) throws Exception {
        Target<?> target = Targets.ALL.get(name).call();
        for (byte[] seed : target.seeds()) {
            assertThat(accepts(target, seed)).as("accepts %s", shown(seed)).isTrue();
        }
        for (byte[] fault : target.faults()) {
            assertThat(accepts(target, fault)).as("accepts %s", shown(fault)).isFalse();
        }
        var random = new Random(name.hashCode());
        for (int i = 0; i < MUTATIONS; i++) {
            accepts(
                    target,
                    mutated(target.seeds().get(random.nextInt(target.seeds().size())), random));
        }
    }

    private static byte[] mutated(byte[] seed, Random random) {
        byte[] input = Arrays.copyOf(seed, random.nextInt(4) == 0 ? 1 + random.nextInt(seed.length) : seed.length);
        input[random.nextInt(input.length)] = (byte) random.nextInt();
        return input;
    }

    private static boolean accepts(Target<?> target, byte[] input) {
        try {
            return target.accepts(input);
        } catch (IOException | RuntimeException | Error e) {
            throw new AssertionError("Failed on " + shown(input), e);
        }
    }

    private static String shown(byte[] input) {
        return HexFormat.of().formatHex(input, 0, Math.min(input.length, 2000));
    }
}
