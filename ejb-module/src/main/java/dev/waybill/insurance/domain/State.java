package dev.waybill.insurance.domain;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The states, territories and military regions that the postal service knows. */
public enum State {
    AL("Alabama"),
    AK("Alaska"),
    AZ("Arizona"),
    AR("Arkansas"),
    CA("California"),
    CO("Colorado"),
    CT("Connecticut"),
    DE("Delaware"),
    DC("District of Columbia"),
    FL("Florida"),
    GA("Georgia"),
    HI("Hawaii"),
    ID("Idaho"),
    IL("Illinois"),
    IN("Indiana"),
    IA("Iowa"),
    KS("Kansas"),
    KY("Kentucky"),
    LA("Louisiana"),
    ME("Maine"),
    MD("Maryland"),
    MA("Massachusetts"),
    MI("Michigan"),
    MN("Minnesota"),
    MS("Mississippi"),
    MO("Missouri"),
    MT("Montana"),
    NE("Nebraska"),
    NV("Nevada"),
    NH("New Hampshire"),
    NJ("New Jersey"),
    NM("New Mexico"),
    NY("New York"),
    NC("North Carolina"),
    ND("North Dakota"),
    OH("Ohio"),
    OK("Oklahoma"),
    OR("Oregon"),
    PA("Pennsylvania"),
    RI("Rhode Island"),
    SC("South Carolina"),
    SD("South Dakota"),
    TN("Tennessee"),
    TX("Texas"),
    UT("Utah"),
    VT("Vermont"),
    VA("Virginia"),
    WA("Washington"),
    WV("West Virginia"),
    WI("Wisconsin"),
    WY("Wyoming"),
    AS("American Samoa"),
    GU("Guam"),
    MP("Northern Mariana Islands"),
    PR("Puerto Rico"),
    VI("Virgin Islands"),
    AA("Armed Forces Americas"),
    AE("Armed Forces Europe"),
    AP("Armed Forces Pacific");

    private static final Map<String, State> BY_SPELLING = Stream.concat(
                    Arrays.stream(values())
                            .flatMap(state -> Stream.of(state.name(), state.fullName)
                                    .map(spelling -> Map.entry(squeeze(spelling), state))),
                    Stream.of(Map.entry("WASHINGTONDC", DC), Map.entry("USVIRGINISLANDS", VI)))
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    private final String fullName;

    State(String fullName) {
        this.fullName = fullName;
    }

    /** Finds a state by its code or its name, whatever the case, spacing and punctuation. */
    public static Optional<State> parse(String typed) {
        return Optional.ofNullable(BY_SPELLING.get(squeeze(typed)));
    }

    public String fullName() {
        return fullName;
    }

    private static String squeeze(String text) {
        return text.replaceAll("[ .,'\u2019\u02BB-]", "").toUpperCase(Locale.ROOT);
    }
}
