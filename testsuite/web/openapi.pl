# openapi.pl DOCUMENT [PATH METHOD ANSWER]...: has JSON::Validator check an OpenAPI document, and
# some answers against it.
use strict;
use warnings;
use JSON::Validator::Schema::OpenAPIv3;
use Mojo::File 'path';
use Mojo::JSON 'decode_json';

my $schema = JSON::Validator::Schema::OpenAPIv3->new(decode_json path(shift)->slurp);
my @errors = @{$schema->errors};
while (my ($path, $method, $file) = splice @ARGV, 0, 3) {
	my $body = sub { {exists => 1, value => decode_json path($file)->slurp} };
	push @errors, "$method $path is not described" unless $schema->get(['paths', $path, $method]);
	push @errors, map {"$file: $_"} $schema->validate_response([$method, $path, 200], {body => $body});
}
print "$_\n" for @errors;
exit(@errors > 0);
