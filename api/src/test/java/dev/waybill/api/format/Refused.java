package dev.waybill.api.format;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

final class Refused {
    private Refused() {}

    static AbstractThrowableAssert<?, ?> invalid(ThrowingCallable call, String words) {
        return with(ErrorCode.INVALID_MESSAGE, call, words);
    }

    static AbstractThrowableAssert<?, ?> with(ErrorCode code, ThrowingCallable call, String words) {
        return assertThatThrownBy(call)
                .isInstanceOf(WaybillException.class)
                .hasMessageContaining(words)
                .hasFieldOrPropertyWithValue("code", code);
    }
}
