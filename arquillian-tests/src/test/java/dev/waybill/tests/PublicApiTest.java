package dev.waybill.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The public API that docs/architecture.md names grows only on purpose, and leads to nothing that may change. */
class PublicApiTest {
    private static final List<JavaClass> API = new ClassFileImporter()
                    .importPaths(Stream.of("api", "jms", "reactive-messaging")
                            .map(module -> Path.of("..", module, "target/classes/dev/waybill"))
                            .toList())
                    .stream()
                    .filter(PublicApiTest::isApi)
                    .toList();

    @Test
    void itsPackagesAreThese() {
        assertThat(API.stream().map(JavaClass::getPackageName).distinct())
                .containsExactlyInAnyOrder(
                        "dev.waybill.api",
                        "dev.waybill.api.admin",
                        "dev.waybill.api.format",
                        "dev.waybill.api.network",
                        "dev.waybill.api.operate",
                        "dev.waybill.api.transfer",
                        "dev.waybill.api.trigger",
                        "dev.waybill.jms",
                        "dev.waybill.reactive");
    }

    @Test
    void itsClassesOutsideTheApiJarAreThese() {
        assertThat(API.stream()
                        .filter(type ->
                                type.isTopLevelClass() && !type.getPackageName().startsWith("dev.waybill.api"))
                        .map(JavaClass::getSimpleName))
                .containsExactlyInAnyOrder(
                        "DestinationReferences",
                        "SettableClock",
                        "WaybillConnectionFactory",
                        "WaybillQueue",
                        "WaybillTopic",
                        "ChannelResources",
                        "IncomingMetadata",
                        "NotNow",
                        "OutgoingMetadata",
                        "SentMetadata");
    }

    @Test
    void noMemberThatAProgramCanUseNamesAnInternalType() {
        assertThat(API.stream()
                        .flatMap(type -> type.getAllMembers().stream().filter(member -> isUsable(member, type)))
                        .flatMap(member -> leaks(member.getFullName(), typesOf(member))))
                .isEmpty();
    }

    /** The one exception only implements JMS's methods, for the adapter's factory too. The test above covers them. */
    @Test
    void noSupertypeOrBoundIsInternalButTheConnectionFactorysBase() {
        assertThat(API.stream().flatMap(type -> leaks(type.getName(), typesOf(type))))
                .containsExactly(
                        "dev.waybill.jms.WaybillConnectionFactory names dev.waybill.jms.classic.BaseConnectionFactory");
    }

    private static boolean isApi(JavaClass type) {
        return type.getPackageName().matches("dev\\.waybill\\.(api(\\..+)?|jms|reactive)")
                && (type.getModifiers().contains(JavaModifier.PUBLIC)
                        || type.getModifiers().contains(JavaModifier.PROTECTED))
                && type.getEnclosingClass().map(PublicApiTest::isApi).orElse(true);
    }

    private static boolean isUsable(JavaMember member, JavaClass through) {
        return member.getModifiers().contains(JavaModifier.PUBLIC)
                || (member.getModifiers().contains(JavaModifier.PROTECTED)
                        && !through.getModifiers().contains(JavaModifier.FINAL));
    }

    private static Stream<JavaClass> typesOf(JavaMember member) {
        return Stream.concat(
                member.getAllInvolvedRawTypes().stream(),
                member instanceof JavaCodeUnit code ? code.getExceptionTypes().stream() : Stream.empty());
    }

    private static Stream<JavaClass> typesOf(JavaClass type) {
        return Stream.<Stream<? extends JavaType>>of(
                        type.getSuperclass().stream(), type.getInterfaces().stream(), type.getTypeParameters().stream())
                .flatMap(some -> some)
                .flatMap(each -> each.getAllInvolvedRawTypes().stream());
    }

    private static Stream<String> leaks(String place, Stream<JavaClass> types) {
        return types.map(JavaClass::getBaseComponentType)
                .filter(type -> type.getPackageName().startsWith("dev.waybill") && !isApi(type))
                .map(type -> place + " names " + type.getName());
    }
}
