package dev.waybill.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Checks that a call fails with a given code. */
public final class FailureAssertions {
    private FailureAssertions() {}

    public static void assertFails(ErrorCode code, ThrowingCallable call) {
        assertFails(code, "", call);
    }

    public static void assertFails(ErrorCode code, String inMessage, ThrowingCallable call) {
        assertThatThrownBy(call)
                .hasMessageContaining(inMessage)
                .isInstanceOfSatisfying(
                        WaybillException.class, e -> assertThat(e.code()).isEqualTo(code));
    }
}
