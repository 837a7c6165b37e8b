package com.example.tasks;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static java.util.stream.Collectors.joining;

import java.math.BigInteger;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/** The work: prime factors, by Pollard's rho. The search is random, so one that gives up may succeed next time. */
final class Factors {
    private static final int MAX_STEPS = 200_000;

    private Factors() {}

    /** Gives "2 × 2 × 3" for 12. Throws {@link ArithmeticException} if the factors are too large to find. */
    static String of(BigInteger number) {
        return primes(number).sorted().map(BigInteger::toString).collect(joining(" × "));
    }

    private static Stream<BigInteger> primes(BigInteger number) {
        if (number.isProbablePrime(100)) {
            return Stream.of(number);
        }
        BigInteger divisor = number.testBit(0) ? divisor(number) : TWO;
        return Stream.concat(primes(divisor), primes(number.divide(divisor)));
    }

    private static BigInteger divisor(BigInteger number) {
        BigInteger offset = ONE;
        BigInteger slow = TWO;
        BigInteger fast = TWO;
        for (int step = 0; step < MAX_STEPS; step++) {
            if (slow.equals(fast)) { // The first walk, or one that has come full circle.
                offset = BigInteger.valueOf(ThreadLocalRandom.current().nextLong());
            }
            slow = slow.pow(2).add(offset).mod(number);
            fast = fast.pow(2).add(offset).pow(2).add(offset).mod(number);
            BigInteger common = slow.subtract(fast).gcd(number);
            if (!common.equals(ONE) && !common.equals(number)) {
                return common;
            }
        }
        throw new ArithmeticException("Found no factor in " + MAX_STEPS + " steps");
    }
}
