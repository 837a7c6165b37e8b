package dev.waybill.adapter.inbound;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.net.URI;
import java.net.URLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;

/**
 * An MDB as its author wrote it, read from its annotation and its module's descriptors. A server passes on only the
 * activation properties that it finds a setter for, so a misspelt one shows nowhere else.
 *
 * @param mappedName empty if there is none
 */
record BeanDeclaration(String name, String mappedName, Map<String, String> properties) {
    /** Each overrides the one before. */
    private static final List<String> PAYARAS = List.of("ejb-jar.xml", "sun-ejb-jar.xml", "glassfish-ejb-jar.xml");

    private static final List<String> WILDFLYS = List.of("ejb-jar.xml", "jboss-ejb3.xml");

    /** The beans that this class implements. Only a descriptor can make it more than one. */
    static List<BeanDeclaration> allOf(MessageEndpointFactory endpoints) throws ResourceException {
        Class<?> type = endpoints.getEndpointClass();
        List<Element> descriptors = new ArrayList<>();
        // A portable module has both servers' descriptors, and the other's must not count.
        for (String file : endpoints.getClass().getName().startsWith("org.jboss.") ? WILDFLYS : PAYARAS) {
            read(type, file).ifPresent(descriptors::add);
        }
        Map<String, BeanDeclaration> beans = new TreeMap<>();
        MessageDriven annotation = type.getAnnotation(MessageDriven.class);
        if (annotation != null
                && descriptors.stream()
                        .noneMatch(
                                root -> root.getAttribute("metadata-complete").equals("true"))) {
            String name = annotation.name().isEmpty() ? type.getSimpleName() : annotation.name();
            beans.put(name, annotated(name, annotation));
        }
        for (Element root : descriptors) {
            for (Element entry :
                    Stream.concat(all(root, "message-driven"), all(root, "ejb")).toList()) {
                String name = text(entry, "ejb-name").orElse("");
                if (text(entry, "ejb-class").equals(Optional.of(type.getName()))) {
                    beans.putIfAbsent(name, blank(name));
                }
                beans.computeIfPresent(name, (same, bean) -> bean.overriddenBy(entry));
            }
        }
        return List.copyOf(beans.values());
    }

    /** Its properties' names ignore case. */
    static BeanDeclaration blank(String name) {
        return new BeanDeclaration(name, "", new TreeMap<>(String.CASE_INSENSITIVE_ORDER));
    }

    private static BeanDeclaration annotated(String name, MessageDriven annotation) {
        Map<String, String> properties = blank(name).properties();
        for (ActivationConfigProperty property : annotation.activationConfig()) {
            properties.put(property.propertyName().strip(), property.propertyValue());
        }
        return new BeanDeclaration(name, annotation.mappedName().strip(), properties);
    }

    private BeanDeclaration overriddenBy(Element entry) {
        all(entry, "activation-config-property")
                .forEach(property -> properties.put(
                        text(property, "activation-config-property-name").orElse(""),
                        text(property, "activation-config-property-value").orElse("")));
        return new BeanDeclaration(
                name,
                text(entry, "jndi-name").or(() -> text(entry, "mapped-name")).orElse(mappedName),
                properties);
    }

    private static Optional<Element> read(Class<?> bean, String file) throws ResourceException {
        String path = bean.getName().replace('.', '/') + ".class";
        String location = String.valueOf(bean.getResource("/" + path));
        if (!location.endsWith(path)) {
            return Optional.empty();
        }
        // A WAR keeps its descriptors in WEB-INF, for the beans in its jars too.
        int webInf = location.lastIndexOf("/WEB-INF/");
        String folder = webInf < 0
                ? location.substring(0, location.length() - path.length()) + "META-INF/"
                : location.substring(0, webInf).replaceFirst("^jar:(?!.*!)", "") + "/WEB-INF/";
        try {
            URLConnection connection =
                    URI.create(folder.replace(" ", "%20") + file).toURL().openConnection();
            // A cached jar would stay open after the application has gone.
            connection.setUseCaches(false);
            try (InputStream xml = connection.getInputStream()) {
                return Optional.of(parser().parse(xml).getDocumentElement());
            }
        } catch (FileNotFoundException absent) {
            return Optional.empty();
        } catch (IOException | SAXException | ParserConfigurationException e) {
            throw new ResourceException("Cannot read " + folder + file + ": " + e.getMessage(), e);
        }
    }

    private static DocumentBuilder parser() throws ParserConfigurationException {
        DocumentBuilderFactory parsers = DocumentBuilderFactory.newDefaultNSInstance();
        DocumentBuilder parser = parsers.newDocumentBuilder();
        // Payara's descriptors name a DTD on the web.
        parser.setEntityResolver((publicId, systemId) -> new InputSource(Reader.nullReader()));
        return parser;
    }

    private static Stream<Element> all(Element parent, String name) {
        NodeList found = parent.getElementsByTagNameNS("*", name);
        return IntStream.range(0, found.getLength()).mapToObj(index -> (Element) found.item(index));
    }

    /** Of a direct child: a bean's references have elements of the same names. */
    private static Optional<String> text(Element parent, String name) {
        return all(parent, name)
                .filter(element -> parent.equals(element.getParentNode()))
                .map(element -> element.getTextContent().strip())
                .findFirst();
    }
}
