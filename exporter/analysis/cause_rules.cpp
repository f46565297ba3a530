#include "analysis/classify.h"
#include "text/pattern.h"

namespace tcid::analysis {

const std::vector<config::Rule<Cause>>& BuiltInCauseRules() {
  using text::Pattern;
  static const std::vector<config::Rule<Cause>> kRules{
      // PyTorch reports a missing GPU with an assertion.
      {Pattern("^assertionerror: (torch not compiled|invalid device|.*(cuda|gpu) (is )?(not |un)available)"),
       Cause::kDevice},
      // An assertion can quote any text, so no other word in it counts.
      {Pattern(R"(^([\w.]*(assertion\w*|comparisonfailure|multiplefailureserror|expectationnotmeterror)\b|assert\b)"
               R"(|xunit\.sdk\.|[\w.]*assertfailedexception|failed: did not (raise|warn)|(error: )?expect\())"),
       Cause::kMismatch},
      // Node reports a failed request as a TypeError.
      {Pattern("^typeerror: (fetch failed|failed to fetch)"), Cause::kNetwork},
      // These exceptions are mistakes in the code, even if they quote a name such as 'timeout' or 'nccl'.
      {Pattern(R"(^([\w.]+\.)?((type|attribute|name|key|unboundlocal|syntax|reference|zerodivision|recursion)error)"
               R"(|(nullpointer|nullreference|classcast|invalidcast)exception)\b)"),
       Cause::kOther},

      // A full disk. It comes before the network, because a download is what usually fills it.
      {Pattern(R"(no space left|\b(enospc|edquot)\b|disk quota exceeded|(disk|file ?system) (is )?full|storagefull)"
               R"(|(not enough|insufficient|out of) (free )?(disk|storage)|not enough space on (the )?disk)"
               R"(|low on resource: ephemeral-storage)"),
       Cause::kDisk},
      // A disk that has failed.
      {Pattern(R"(read-only file system|input/output error|stale (nfs )?file handle)"), Cause::kDisk},

      // Memory ran out, on the host or on a device.
      {Pattern(R"(out[ _]?of[ _]?((device|host|shared)[ _])?memory|memoryerror|\boom\b|oom[ _-]?kill|\benomem\b)"
               R"(|(not enough|insufficient) (\w+ ){0,2}memory|(no available|less than desired) (\w+ )?memory)"
               R"(|resource_?exhausted|out_of_\w*(memory|resources)|java heap space|gc overhead limit)"
               R"(|memory limit (was )?exceeded|exceed\w* (\w+ ){0,2}memory limit|allowed memory size)"),
       Cause::kOutOfMemory},
      // An allocation failed.
      {Pattern(R"(alloc_failed|bad[_ ]alloc|(cannot|can't|failed to|unable to|could not|couldn't) allocate)"
               R"(|memory ?allocation( of \d+ bytes)? (failed|failure|error)|errormemoryallocation)"),
       Cause::kOutOfMemory},

      // A module or a class cannot be loaded.
      {Pattern(R"(\b(import|modulenotfound|packagenotfound|noclassdeffound|unsatisfiedlink|load)error)"
               R"(|(class|dll)notfoundexception|distributionnotfound|no module named|cannot import name)"
               R"(|(failed to|could not|cannot|unable to) import|cannot find (module|package)|module_not_found)"
               R"(|could not load file or assembly|no required module provides|cannot load such file)"),
       Cause::kImport},
      // A shared library cannot be loaded.
      {Pattern(R"(undefined symbol|symbol not found|cannot open shared object|error while loading shared libraries)"
               R"(|dll load failed|library not loaded|(could not|failed to) load (\w+ )?(library|lib\w+))"
               R"(|version \W(glibc|cxxabi)\S* not found)"),
       Cause::kImport},

      // Tensors that the code left on different devices. No device is at fault.
      {Pattern(R"(on the same device|(two|on) (different )?devices|on (a )?different device|on the expected device)"),
       Cause::kOther},
      // An error from an accelerator's runtime or from one of its libraries.
      {Pattern(R"(\b(nccl|rccl|hccl|xccl|oneccl|cudnn|cublas|cusolver|cusparse|cufft|curand|nvml|miopen|rocblas))"
               R"(|\b(hipblas|hsa_status|ur_result|ze_result|pi_error|vk_error|cuda_?error|hiperror))"
               R"(|distbackenderror|acceleratorerror|xlaruntimeerror|native api failed|level.zero backend failed)"
               R"(|\b(cuda|hip|rocm|xpu|npu|hpu|tpu|mps|sycl|opencl)\]?:? ?(runtime |driver |kernel |unknown )?)"
               R"((error|fail(ure|ed)|initialization))"),
       Cause::kDevice},
      // A kernel or the device itself failed.
      {Pattern(R"(device-side assert|illegal memory access|memory access fault|unspecified launch failure)"
               R"(|\becc error|\bxid \d|gpu hang|fallen off the bus|\bflash(ing)? (error|fail))"
               R"(|\bdevice (is |was )?(lost|busy|error|issue|not ready))"),
       Cause::kDevice},
      // The device is absent, or cannot run this code.
      {Pattern(R"(no kernel image|invalid device|(nvidia|cuda|gpu) driver|driver/library version)"
               R"(|\bno ((cuda|hip|rocm|xpu|tpu)(-capable)? (gpu|device)|gpu)|unable to initialize backend)"
               R"(|\b(cuda|gpu|xpu|tpu|mps) (is )?(not |un)available|compute capability)"
               R"(|((not |un)supported|(not |in)compatible) (on|by|with) )"
               R"((the|this|your|all) (current )?(device|gpu|hardware))"),
       Cause::kDevice},

      // A connection could not be made, or broke.
      {Pattern(R"(connection ?(error|reset|refused|aborted|closed|broken|timed out|failed|lost))"
               R"(|connect(error|exception|timeout)|read ?timeout|read timed out|socket(timeout)?exception)"
               R"(|(couldn't|could not|cannot|can't|unable to|failed to) (connect|reach|establish))"
               R"(|(network|host) is (unreachable|down)|no route to host|network ?error|max retries exceeded)"
               R"(|remote ?disconnected|server disconnected|remote end (closed|hung up)|socket hang up|dial tcp)"
               R"(|i/o timeout|incomplete ?read|chunkedencoding|protocolerror|proxyerror|net::err_)"
               R"(|\b(httpx|httpcore|urllib3?|aiohttp|requests\.exceptions|java\.net)\.\S*(error|timeout))"
               R"(|\be(connrefused|connreset|connaborted|notfound|timedout|hostunreach|netunreach|ai_again)\b)"),
       Cause::kNetwork},
      // A host's name or its certificate could not be checked.
      {Pattern(R"(gaierror|unknownhost|name ?resolution|name or service not known|no such host|getaddrinfo)"
               R"(|(could not|couldn't|unable to) resolve host|ssl\w*(error|exception)|certificate.verify.failed)"
               R"(|(tls|ssl) handshake|x509: )"),
       Cause::kNetwork},
      // A server refused the request.
      {Pattern(R"(http(status|request)?(error|exception)|urlerror|\b[45]\d\d (client|server) error|too ?many ?requests)"
               R"(|\bhttp (error |status )?[45]\d\d\b|rate.?limit(ed|error| exceeded| reached|\b)|bad gateway)"
               R"(|gateway time-?out|service (temporarily )?(unavailable|error)|\b500 internal server error)"),
       Cause::kNetwork},
      // A file, package or image could not be downloaded.
      {Pattern(R"((couldn't|could not|cannot|can't|unable to|failed to) (download|fetch|pull|clone|transfer))"
               R"(|download(ing)? ?(has )?(failed|error)|error (while |when )?(downloading|pulling|sending request))"
               R"(|\bcurl: \(\d+\)|errimagepull|imagepullbackoff|unable to access 'http|contenttooshort)"),
       Cause::kNetwork},
      // The Hugging Face libraries word a failed download as a model that does not exist.
      {Pattern(R"((entry|repository|revision)notfound|gated ?repo|offlinemode|offline mode|huggingface\.co|\bhf\.co\b)"
               R"(|can't load (the )?[\w ]+ (for|of) '|not a valid model identifier|does not appear to have a file)"
               R"(|consistency check failed)"),
       Cause::kNetwork},

      // The message asks for a package. This is weaker than the rules above, since many errors end with such advice.
      {Pattern(R"(requires the \S+ (library|package)|pip install|\bnot installed|command not found)"), Cause::kImport},
      // The test ran out of time.
      {Pattern(R"((^|[\s.:(*])time(d[ _-]?| ?-?)out($|[\s.:,!)])|time(d)?out(error|exception|expired))"
               R"(|deadline ?_?exceeded|time limit (was )?(exceeded|reached)|exceeded (\w+ ){0,3}time limit)"
               R"(|(did not|didn't|failed to) (\w+ ){1,2}(in time|within \d))"),
       Cause::kTimeout},

      // An internal check or a bad index is not a comparison, though it says what it expected.
      {Pattern(R"(internal assert failed|out of (range|bounds))"), Cause::kOther},
      // Two values differ.
      {Pattern(
           R"(not (all ?)?(close|equal)|not almost equal|mismatch|\bdiffers?\b| != |\bdiff\b.*\bfailed)"
           R"(|(do not|does not|did not|don't|doesn't|didn't|must|should) match|assertion\b.*\bfailed)"
           R"(|\bexpected\b.*\b(got|but|received|actual|found|to (be|equal|have))\b|expected equality|^expected:)"
           R"(|^value of:|\bgot\b.*\b(want|expected)\b|\bwant\b.*\bgot\b|, want\b|(exceeds?|outside) (the )?toler)"),
       Cause::kMismatch},
      // Two shapes or element types differ.
      {Pattern(
           R"(is invalid for input of size|shapes cannot be multiplied|(could not|cannot) (be )?broadcast)"
           R"(|incompatible (shapes?|dimensions)|shapes\b.*\b(not aligned|incompatible)|\b(dtypes|shapes|sizes) match)"
           R"(|(be|have) (of )?the same (\w+ )?(d?type|shape|size|length|number)|should be the same)"
           R"(|\b(different|inconsistent|unequal) (tensor )?(size|shape|length|dtype|numbers? of))"),
       Cause::kMismatch},
  };
  return kRules;
}

}  // namespace tcid::analysis
