#include "net/multipart.hpp"

#include "util/text.hpp"

namespace nimbus {

HttpRequest multipart(std::string path, FormFields fields, const Upload& upload) {
  // Random, so that no file can be written to end its own part and add fields.
  uint8_t random[12];
  port::random_bytes(random, sizeof random);
  const std::string boundary = to_hex(random, sizeof random);
  HttpRequest request{"POST", std::move(path), "multipart/form-data; boundary=" + boundary};
  const auto begin_part = [&](std::string_view name) -> Buffer& {
    return request.body << "--" << boundary << "\r\nContent-Disposition: form-data; name=\"" << name
                        << "\"";
  };
  for (const auto& [name, value] : fields) begin_part(name) << "\r\n\r\n" << value << "\r\n";
  begin_part(upload.field) << "; filename=\"" << upload.filename
                           << "\"\r\nContent-Type: application/octet-stream\r\n\r\n"
                           << upload.header;
  request.file = upload.file;
  request.ending = "\r\n--" + boundary + "--\r\n";
  return request;
}

}  // namespace nimbus
