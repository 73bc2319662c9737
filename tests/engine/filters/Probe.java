import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import weka.core.*;
import weka.filters.Filter;

/** Prints every cell that Weka reads, or makes with a filter. A request is: class index, filter, files. */
public class Probe {
  public static void main(String[] args) throws Exception {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = in.readLine()) != null; ) {
      try {
        System.out.println(answer(line.split("\t")));
      } catch (Exception e) {
        System.out.println("{\"error\":" + text(String.valueOf(e)) + "}");
      }
    }
  }

  static String answer(String[] request) throws Exception {
    String[] options = Utils.splitOptions(request[1]);
    String name = options[0];
    options[0] = "";
    Filter filter = (Filter) Utils.forName(Filter.class, name, options);
    StringJoiner batches = new StringJoiner(",", "[", "]");
    long nanos = 0;
    for (int i = 2; i < request.length; i++) {
      Instances data = new Instances(new BufferedReader(new FileReader(request[i], StandardCharsets.UTF_8)));
      data.setClassIndex(Integer.parseInt(request[0]));
      long start = System.nanoTime();
      if (i == 2) filter.setInputFormat(data);
      Instances filtered = Filter.useFilter(data, filter);
      nanos += System.nanoTime() - start;
      batches.add(json(filtered));
    }
    return "{\"seconds\":" + nanos / 1e9 + ",\"batches\":" + batches + "}";
  }

  static String json(Instances data) {
    StringJoiner attributes = new StringJoiner(",", "[", "]"), rows = new StringJoiner(",", "[", "]");
    for (int a = 0; a < data.numAttributes(); a++) {
      StringJoiner parts = new StringJoiner(",", "[", "]").add(text(data.attribute(a).name()));
      for (int v = 0; data.attribute(a).isNominal() && v < data.attribute(a).numValues(); v++) {
        parts.add(text(data.attribute(a).value(v)));
      }
      attributes.add(parts.toString());
    }
    for (int r = 0; r < data.numInstances(); r++) {
      Instance row = data.instance(r);
      StringJoiner cells = new StringJoiner(",", "[", "]");
      for (int a = 0; a < data.numAttributes(); a++) {
        cells.add(row.isMissing(a) ? "null" : data.attribute(a).isString() ? text(row.stringValue(a)) : "" + row.value(a));
      }
      rows.add(cells.add("" + row.weight()).toString());
    }
    return "{\"class\":" + data.classIndex() + ",\"attributes\":" + attributes + ",\"rows\":" + rows + "}";
  }

  static String text(String value) {
    StringBuilder text = new StringBuilder("\"");
    for (char c : value.toCharArray()) text.append(String.format("\\u%04x", (int) c));
    return text.append('"').toString();
  }
}
