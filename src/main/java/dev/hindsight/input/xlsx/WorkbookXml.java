package dev.hindsight.input.xlsx;

import static javax.xml.stream.XMLStreamConstants.END_ELEMENT;
import static javax.xml.stream.XMLStreamConstants.PROCESSING_INSTRUCTION;
import static javax.xml.stream.XMLStreamConstants.START_ELEMENT;

import dev.hindsight.input.file.FileContent;
import dev.hindsight.input.file.MeteredStream;
import dev.hindsight.platform.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/** A cursor over one XML part of a workbook. It reads one row's worth of bytes, unless that is {@link #renew}ed. */
final class WorkbookXml {

    /** The parser keeps every name that it has met, so their number is limited. */
    private static final int MAX_NAMES = 5000;

    private static final String COMPATIBILITY = "http://schemas.openxmlformats.org/markup-compatibility/2006";
    private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

    private final InputStream part;
    private final MeteredStream bytes;
    private final XMLStreamReader xml;
    private final Set<@Nullable String> names = new HashSet<>();

    WorkbookXml(InputStream part, Limits limits) throws IOException, XMLStreamException {
        XMLInputFactory parsers = XMLInputFactory.newDefaultFactory();
        parsers.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        parsers.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        parsers.setProperty("jdk.xml.maxElementDepth", 100);
        // With no DTD, the limits on entities would only refuse a large sheet that has many escapes such as &amp;.
        parsers.setProperty("jdk.xml.totalEntitySizeLimit", 0);
        parsers.setProperty("jdk.xml.maxGeneralEntitySizeLimit", 0);
        this.part = part;
        this.bytes = MeteredStream.perRow(CloseShieldInputStream.wrap(part), limits);
        // Given bytes, the parser would print its complaints about them to standard error.
        this.xml = parsers.createXMLStreamReader(FileContent.text(bytes, StandardCharsets.UTF_8));
    }

    void renew() {
        bytes.renew();
    }

    /** Moves to the next element that starts before the named one ends, and gives its name, or null. */
    @Nullable
    String nextWithin(String parent) throws XMLStreamException {
        int depthInExtension = 0;
        while (xml.hasNext()) {
            int event = xml.next();
            if (event == START_ELEMENT) {
                countNames();
                if (depthInExtension == 0 && !isExtension()) {
                    return xml.getLocalName();
                }
                depthInExtension++;
            } else if (event == END_ELEMENT && depthInExtension > 0) {
                depthInExtension--;
            } else if (event == END_ELEMENT && xml.getLocalName().equals(parent)) {
                return null;
            } else if (event == PROCESSING_INSTRUCTION) {
                count(xml.getPITarget());
            }
        }
        return null;
    }

    boolean find(String element, String parent) throws XMLStreamException {
        String name = nextWithin(parent);
        while (name != null && !name.equals(element)) {
            name = nextWithin(parent);
        }
        return name != null;
    }

    /** The value of the current element's attribute in any namespace, which is empty if it has none. */
    String attribute(String name) {
        String value = xml.getAttributeValue(null, name);
        return value == null ? "" : value;
    }

    boolean isSet(String attribute) {
        return attribute(attribute).equals("1") || attribute(attribute).equals("true");
    }

    /** Reads an element that holds only text. */
    String text() throws XMLStreamException {
        var text = new StringBuilder();
        while (xml.next() != END_ELEMENT) {
            if (!xml.isCharacters()) {
                throw new XMLStreamException("Text was expected");
            }
            text.append(xml.getTextCharacters(), xml.getTextStart(), xml.getTextLength());
        }
        return text.toString();
    }

    /** Reads a string's runs, without their phonetic guides. */
    String richText(String element) throws XMLStreamException {
        var text = new StringBuilder();
        for (String name = nextWithin(element); name != null; name = nextWithin(element)) {
            if (name.equals("t")) {
                text.append(unescaped(text()));
            } else if (name.equals("rPh")) {
                find("", "rPh");
            }
        }
        return text.toString();
    }

    /** Reads what is left, so that the part's checksum is checked. */
    void finish() throws IOException {
        part.transferTo(OutputStream.nullOutputStream());
    }

    /** Workbooks write a character that XML lacks, such as a carriage return, as {@code _x000D_}. */
    static String unescaped(String text) {
        return !text.contains("_x")
                ? text
                : ESCAPE.matcher(text)
                        .replaceAll(code ->
                                Matcher.quoteReplacement(String.valueOf((char) Integer.parseInt(code.group(1), 16))));
    }

    /** Whether the element is meant for one program only. Its {@code Fallback} repeats it, and is read instead. */
    private boolean isExtension() {
        return xml.getLocalName().equals("Choice") && COMPATIBILITY.equals(xml.getNamespaceURI());
    }

    private void countNames() throws XMLStreamException {
        count(xml.getLocalName());
        for (int i = 0; i < xml.getAttributeCount(); i++) {
            count(xml.getAttributeLocalName(i));
        }
        for (int i = 0; i < xml.getNamespaceCount(); i++) {
            count(xml.getNamespacePrefix(i));
            count(xml.getNamespaceURI(i));
        }
    }

    private void count(@Nullable String name) throws XMLStreamException {
        if (names.add(name) && names.size() > MAX_NAMES) {
            throw new XMLStreamException("More names than any workbook uses");
        }
    }
}
